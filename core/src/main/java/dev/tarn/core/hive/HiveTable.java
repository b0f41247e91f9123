package dev.tarn.core.hive;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A metastore's {@code Table}, which may be a view.
 *
 * @param type such as {@link #MANAGED}
 * @param originalText a view's SQL as it was written
 * @param expandedText the same with its names qualified
 */
public record HiveTable(
    String database,
    String name,
    String type,
    HiveOrigin origin,
    HiveStorage storage,
    List<HiveColumn> partitionKeys,
    Map<String, String> parameters,
    @Nullable String originalText,
    @Nullable String expandedText) {
  public static final String MANAGED = "MANAGED_TABLE";
  public static final String EXTERNAL = "EXTERNAL_TABLE";
  public static final String VIEW = "VIRTUAL_VIEW";

  public HiveTable {
    partitionKeys = List.copyOf(partitionKeys);
    parameters = HiveProperties.copy(parameters);
  }

  /** What a metastore's table really is. */
  public enum Kind {
    /** Files that a SerDe reads, or one of Spark's sources such as CSV. */
    FILES,
    DELTA,
    ICEBERG,
    PAIMON,
    /** Of Hive, Spark, Flink or Trino. */
    VIEW,
    /** One whose {@code metadata_location} names its definition. */
    ICEBERG_VIEW,
    /** An ACID or insert-only table, whose rows depend on the metastore's transactions. */
    TRANSACTIONAL,
    /** A materialized view or an index, which its engine keeps up to date. */
    DERIVED
  }

  public Kind kind() {
    if (type.equals(VIEW)) {
      if (is(HiveProperties.TABLE_TYPE, "iceberg-view")) {
        return Kind.ICEBERG_VIEW;
      }
      return String.valueOf(originalText).startsWith("/* Presto Materialized View")
          ? Kind.DERIVED
          : Kind.VIEW;
    }
    if (type.equals("MATERIALIZED_VIEW") || type.equals("INDEX_TABLE")) {
      return Kind.DERIVED;
    }
    if (is(HiveProperties.TABLE_TYPE, "iceberg")) {
      return Kind.ICEBERG;
    }
    if (is(HiveProperties.TABLE_TYPE, "paimon")
        || is(HiveProperties.HANDLER, LakeTables.PAIMON_HANDLER)) {
      return Kind.PAIMON;
    }
    if (is(HiveProperties.TABLE_TYPE, "delta") || is(SparkProperties.PROVIDER, "delta")) {
      return Kind.DELTA;
    }
    return is("transactional", "true") ? Kind.TRANSACTIONAL : Kind.FILES;
  }

  public HiveTable withOrigin(HiveOrigin origin) {
    return new HiveTable(
        database,
        name,
        type,
        origin,
        storage,
        partitionKeys,
        parameters,
        originalText,
        expandedText);
  }

  public HiveTable withStorage(HiveStorage storage) {
    return new HiveTable(
        database,
        name,
        type,
        origin,
        storage,
        partitionKeys,
        parameters,
        originalText,
        expandedText);
  }

  public HiveTable withParameters(Map<String, String> parameters) {
    return new HiveTable(
        database,
        name,
        type,
        origin,
        storage,
        partitionKeys,
        parameters,
        originalText,
        expandedText);
  }

  private boolean is(String parameter, String value) {
    return value.equalsIgnoreCase(parameters.get(parameter));
  }
}
