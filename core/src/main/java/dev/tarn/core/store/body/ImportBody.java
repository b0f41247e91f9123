package dev.tarn.core.store.body;

import dev.tarn.api.ObjectKind;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What an import last made of one of a source's objects. The row lies under the catalog, or for a
 * principal under the metalake, and outlives the object.
 *
 * @param path the object's name at the source, below the catalog
 * @param offered a digest of what the source had
 * @param written a digest of what Tarn made of it; null if the object was here before the import
 * @param given what the import attached to the object, and so may take away again
 * @param partitions null until they have all been brought
 */
public record ImportBody(
    String source,
    ObjectKind of,
    List<String> path,
    UUID object,
    UUID offered,
    @Nullable UUID written,
    Given given,
    @Nullable Digests partitions,
    @Nullable Handover handover)
    implements BookkeepingBody {

  /** An object's owner, grants and tags, or a principal's groups and roles. */
  public record Given(
      @Nullable UUID owner, List<GrantsBody.Granted> granted, List<Tag> tags, List<UUID> joined) {

    public static final Given NOTHING = new Given(null, List.of(), List.of(), List.of());
  }

  /** A tag on the object, or on one of its columns. */
  public record Tag(String name, @Nullable String column) {}

  /** What the source had, and what Tarn made of it. */
  public record Digests(UUID offered, UUID written) {}

  /** How far the take-over of a table has come. */
  public enum Handover {
    /** The source takes no more commits, and is at the version that Tarn has. */
    FENCED,
    DONE
  }

  public ImportBody withContent(UUID offered, @Nullable UUID written) {
    return new ImportBody(source, of, path, object, offered, written, given, partitions, null);
  }

  public ImportBody withGiven(Given given) {
    return new ImportBody(source, of, path, object, offered, written, given, partitions, handover);
  }

  public ImportBody withPartitions(@Nullable Digests partitions) {
    return new ImportBody(source, of, path, object, offered, written, given, partitions, handover);
  }

  public ImportBody withHandover(@Nullable Handover handover) {
    return new ImportBody(source, of, path, object, offered, written, given, partitions, handover);
  }
}
