package dev.tarn.api.migration;

/** What can be imported from. */
public enum SourceKind {
  /** A federated catalog of the metalake that is imported into. */
  CATALOG,
  HIVE,
  ICEBERG_REST,
  ICEBERG_JDBC,
  PAIMON_REST,
  UNITY,
  GRAVITINO,
  /** A folder or a bucket with tables in it. */
  FOLDER
}
