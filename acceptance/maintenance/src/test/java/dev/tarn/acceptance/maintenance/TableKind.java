package dev.tarn.acceptance.maintenance;

import dev.tarn.api.table.TableBuilder;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Type;
import java.util.stream.Stream;

/** The kinds of table that are looked after. */
enum TableKind {
  DELTA("delta"),
  CATALOG_MANAGED_DELTA("delta"),
  ICEBERG("iceberg"),
  ICEBERG_V3("iceberg"),
  PAIMON("paimon"),
  KEYED_PAIMON("paimon");

  final String format;

  TableKind(String format) {
    this.format = format;
  }

  /** The columns {@code id}, {@code part} and {@code note}. A key has id and the partitions. */
  TableBuilder define(String... partitions) {
    TableBuilder table =
        TableDefinition.newBuilder(format)
            .column("id", Type.INT)
            .column("part", Type.STRING)
            .column("note", Type.STRING)
            .partitionKeys(partitions);
    return switch (this) {
      case DELTA, CATALOG_MANAGED_DELTA, PAIMON -> table;
      case ICEBERG -> table.option("format-version", "2");
      case ICEBERG_V3 -> table.option("format-version", "3");
      case KEYED_PAIMON ->
          table
              .option("bucket", "1")
              .primaryKey(
                  Stream.concat(Stream.of("id"), Stream.of(partitions)).toArray(String[]::new));
    };
  }
}
