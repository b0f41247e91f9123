package dev.tarn.api.activity;

import dev.tarn.api.ObjectRef;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What was dropped from native catalogs, and can still be restored. Callers see what they own. */
public interface Trash {
  /**
   * What can be restored now, latest drop first. What went with its schema or its catalog comes
   * back with that.
   */
  List<Item> list();

  /**
   * Brings an object back with all that it held, and its data, tags and grants.
   *
   * @param newName null for the name that it had
   */
  ObjectRef restore(UUID id, @Nullable String newName);

  /**
   * Ends the wait: the object is past restoring, and its managed files are gone, when this returns.
   */
  Purged purge(UUID id);

  /**
   * A dropped object, under the name that it would have if it were restored now.
   *
   * @param purgeAt null if only {@link #purge} ends its wait, as for an Iceberg table that was
   *     dropped without purge
   */
  record Item(
      UUID id,
      ObjectRef object,
      String droppedBy,
      Instant droppedAt,
      @Nullable Instant purgeAt,
      FileFate files) {}

  /** What a purge did with each folder of the object, and of all that it held. */
  record Purged(List<Folder> folders) {}

  /** A folder's URL, and what became of its files. */
  record Folder(String location, FileFate files) {}
}
