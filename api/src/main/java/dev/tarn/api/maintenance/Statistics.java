package dev.tarn.api.maintenance;

import dev.tarn.api.Audit;
import dev.tarn.api.Name;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The figures that the catalog itself gives of a table, to those who may have its files. The
 * statistics of its columns lie in those files, and {@link Maintenance#statistics} reads them.
 */
public interface Statistics {
  /** What the name of every custom statistic starts with. */
  String CUSTOM_PREFIX = "custom-";

  /** A custom statistic of a table, or of one of its partitions unless that is null. */
  record Key(@Nullable String partition, String name) {}

  /** The {@code json} is any value that has no null, and no list of mixed kinds, in it. */
  record Update(Key key, String json) {}

  /** A figure that a user has stored, which Tarn makes no use of. */
  record Custom(Key key, String json, Audit audit) {}

  /**
   * The size of a native table now. Empty if its files are out of reach, or if that would take more
   * than a little of their metadata to tell.
   */
  Optional<TableSize> size(Name table);

  /** Those of the table first, and then those of each partition, all by name. */
  List<Custom> custom(Name table);

  /** Adds or replaces custom statistics, all of them or none. */
  void update(Name table, List<Update> updates);

  /** Returns whether any of them was there. */
  boolean drop(Name table, List<Key> keys);
}
