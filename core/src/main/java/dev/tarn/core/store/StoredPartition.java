package dev.tarn.core.store;

import dev.tarn.storage.Location;
import java.util.Map;
import java.util.UUID;

/**
 * A partition of a native Hive table. There may be millions, so it is no {@link Entry}.
 *
 * @param lead its first value, as text that sorts as the value's type does
 * @param folder its path below the table's folder, with a slash at the end, so that it moves with
 *     the table; for one that lies elsewhere, a slash and its URL
 */
public record StoredPartition(
    UUID table, String name, String lead, String folder, Map<String, String> properties) {
  private static final String OUTSIDE = "/";

  /** The {@link #folder} of a partition at a location. */
  public static String folderOf(Location table, Location partition) {
    return table.contains(partition)
        ? partition.key().substring(table.key().length())
        : OUTSIDE + partition;
  }

  /** Whether its folder lies below its table's. */
  public boolean isInside() {
    return !folder.isEmpty() && !folder.startsWith(OUTSIDE);
  }

  public Location location(Location table) {
    return folder.startsWith(OUTSIDE)
        ? Location.parse(folder.substring(OUTSIDE.length()))
        : table.resolve(folder);
  }

  public StoredPartition withFolder(String folder) {
    return new StoredPartition(table, name, lead, folder, properties);
  }
}
