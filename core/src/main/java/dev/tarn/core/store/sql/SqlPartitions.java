package dev.tarn.core.store.sql;

import dev.tarn.api.table.HiveStatistics;
import dev.tarn.core.store.PartitionReader;
import dev.tarn.core.store.StoredPartition;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;

/** The queries on the tables {@code partitions} and {@code column_statistics}. */
class SqlPartitions implements PartitionReader {
  /** The columns that {@link #partition} reads. */
  static final String PARTITION = "object, name, lead, folder, body";

  /** Each statement stays prepared, so lists are padded to one of a few lengths. */
  private static final List<Integer> LENGTHS = List.of(1, 8, 32, 128, 512);

  private final SqlReader reader;

  /** A row of {@code column_statistics}, as a backup has it. */
  record Statistics(UUID table, HiveStatistics statistics) {}

  SqlPartitions(SqlReader reader) {
    this.reader = reader;
  }

  @Override
  public List<String> names(UUID table, String after, int limit) {
    return select("name > ? ORDER BY name LIMIT ?", table, after, limit);
  }

  @Override
  public List<String> namesBetween(UUID table, String from, String to) {
    return select("lead >= ? AND lead <= ?", table, from, to);
  }

  @Override
  public List<String> namesOverlapping(UUID table, String folder) {
    // Folders end in a slash, and '0' is the character after it.
    List<String> names =
        new ArrayList<>(inFolders(table, folder, folder.substring(0, folder.length() - 1) + '0'));
    for (int end = 0; end < folder.length(); end = folder.indexOf('/', end) + 1) {
      names.addAll(select("folder = ?", table, folder.substring(0, end)));
    }
    return names;
  }

  @Override
  public List<String> namesOutside(UUID table) {
    return inFolders(table, "/", "0");
  }

  @Override
  public List<StoredPartition> find(UUID table, List<String> names) {
    Map<String, StoredPartition> found = new HashMap<>();
    among(
            "SELECT " + PARTITION + " FROM partitions WHERE object = ? AND name",
            SqlPartitions::partition,
            table,
            names)
        .forEach(partition -> found.put(partition.name(), partition));
    return names.stream().map(found::get).filter(Objects::nonNull).toList();
  }

  @Override
  public List<HiveStatistics> statistics(UUID table, List<String> partitions) {
    return among(
        "SELECT object, body FROM column_statistics WHERE object = ? AND part",
        row -> statistics(row).statistics(),
        table,
        partitions);
  }

  static StoredPartition partition(ResultSet row) throws SQLException {
    String name = row.getString(2);
    return new StoredPartition(
        UUID.fromString(row.getString(1)),
        name,
        row.getString(3),
        row.getString(4),
        Rows.decode(row.getBytes(5), Body.class, name).properties());
  }

  static Statistics statistics(ResultSet row) throws SQLException {
    return new Statistics(
        UUID.fromString(row.getString(1)),
        Rows.decode(row.getBytes(2), HiveStatistics.class, "statistics"));
  }

  /** What a partition's row has as JSON. */
  record Body(Map<String, String> properties) {}

  private List<String> inFolders(UUID table, String from, String before) {
    return select("folder >= ? AND folder < ?", table, from, before);
  }

  private List<String> select(String condition, Object... parameters) {
    return reader.query(
        "SELECT name FROM partitions WHERE object = ? AND " + condition,
        row -> row.getString(1),
        parameters);
  }

  private <T> List<T> among(
      String query, SqlConnection.RowMapper<T> mapper, UUID table, List<String> keys) {
    List<T> rows = new ArrayList<>();
    for (int start = 0; start < keys.size(); ) {
      int left = keys.size() - start;
      int length =
          LENGTHS.stream()
              .filter(each -> each >= left)
              .findFirst()
              .orElse(LENGTHS.get(LENGTHS.size() - 1));
      Object[] parameters = new Object[length + 1];
      parameters[0] = table;
      for (int i = 0; i < length; i++) {
        parameters[i + 1] = keys.get(start + Math.min(i, left - 1));
      }
      rows.addAll(
          reader.query(query + " IN (?" + ", ?".repeat(length - 1) + ")", mapper, parameters));
      start += length;
    }
    return rows;
  }
}
