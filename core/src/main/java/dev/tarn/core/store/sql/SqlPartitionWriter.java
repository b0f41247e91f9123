package dev.tarn.core.store.sql;

import dev.tarn.api.table.HiveStatistics;
import dev.tarn.core.store.PartitionWriter;
import dev.tarn.core.store.StoredPartition;
import dev.tarn.core.store.body.Body;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The writes to the tables {@code partitions} and {@code column_statistics}. */
final class SqlPartitionWriter extends SqlPartitions implements PartitionWriter {
  private final SqlConnection connection;

  SqlPartitionWriter(SqlReader reader, SqlConnection connection) {
    super(reader);
    this.connection = connection;
  }

  @Override
  public void put(StoredPartition partition) {
    connection.execute(
        """
        INSERT INTO partitions (object, name, lead, folder, body) VALUES (?, ?, ?, ?, ?)
        ON CONFLICT (object, name) DO UPDATE SET folder = excluded.folder, body = excluded.body
        """,
        partition.table(),
        partition.name(),
        partition.lead(),
        partition.folder(),
        Rows.encode(new Body(partition.properties())));
  }

  @Override
  public void put(UUID table, HiveStatistics statistics) {
    connection.execute(
        """
        INSERT INTO column_statistics (object, part, name, body) VALUES (?, ?, ?, ?)
        ON CONFLICT (object, part, name) DO UPDATE SET body = excluded.body
        """,
        table,
        statistics.partition(),
        statistics.column().toLowerCase(Locale.ROOT),
        Rows.encode(statistics));
  }

  @Override
  public void delete(UUID table, String name) {
    connection.execute("DELETE FROM partitions WHERE object = ? AND name = ?", table, name);
    connection.execute("DELETE FROM column_statistics WHERE object = ? AND part = ?", table, name);
  }

  @Override
  public void deleteStatistics(UUID table, @Nullable String partition, String column) {
    String all = "DELETE FROM column_statistics WHERE object = ? AND name = ?";
    if (partition == null) {
      connection.execute(all, table, column.toLowerCase(Locale.ROOT));
    } else {
      connection.execute(all + " AND part = ?", table, column.toLowerCase(Locale.ROOT), partition);
    }
  }

  @Override
  public void deleteAll(UUID table) {
    connection.execute("DELETE FROM partitions WHERE object = ?", table);
    connection.execute("DELETE FROM column_statistics WHERE object = ?", table);
  }
}
