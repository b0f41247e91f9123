package dev.tarn.acceptance.providers;

/** What a provider may support. The contract expects a refusal for what one does not declare. */
enum Feature {
  SCHEMAS,
  NESTED_SCHEMAS,
  TABLES,
  REQUIRED_COLUMNS,
  COLUMN_POSITIONS,
  PRIMARY_KEYS,
  PARTITIONING,
  PARTITION_LISTS,
  LOADING_VIEWS,
  WRITING_VIEWS,
  TOPICS
}
