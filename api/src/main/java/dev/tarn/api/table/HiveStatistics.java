package dev.tarn.api.table;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.PropertyMaps;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an engine has recorded about one column of a Hive table, or of one of its partitions. Tarn
 * keeps it for engines, and never relies on it.
 *
 * @param partition a partition's name, or {@link #TABLE}
 * @param type the column's type as Hive spells it
 * @param kind which of Hive's records of statistics this is
 * @param figures by the names of that record's fields, such as {@code numNulls}, {@code numDVs},
 *     {@code lowValue} and {@code avgColLen}. A date is in days and a timestamp in seconds since
 *     the epoch, and {@code bitVectors} are in Base64
 */
public record HiveStatistics(
    String partition,
    String column,
    String type,
    Kind kind,
    Map<String, String> figures,
    @Nullable Instant analyzedAt) {
  /** In place of a partition's name, the table as a whole. */
  public static final String TABLE = "";

  public HiveStatistics {
    requireNonNull(partition, "partition");
    requireNonNull(column, "column");
    requireNonNull(type, "type");
    requireNonNull(kind, "kind");
    figures = PropertyMaps.copyOf(figures);
  }

  /** The members of Hive's {@code ColumnStatisticsData}. */
  public enum Kind {
    BOOLEAN,
    LONG,
    DOUBLE,
    STRING,
    BINARY,
    DECIMAL,
    DATE,
    TIMESTAMP
  }

  public HiveStatistics withPartition(String partition) {
    return new HiveStatistics(partition, column, type, kind, figures, analyzedAt);
  }
}
