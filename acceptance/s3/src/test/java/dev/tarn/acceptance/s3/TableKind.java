package dev.tarn.acceptance.s3;

import dev.tarn.acceptance.Server;
import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.table.TableBuilder;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** The kinds of table that keep the contract, each with its format's own library. */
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

  Library library(TestTable table) {
    return switch (this) {
      case DELTA, CATALOG_MANAGED_DELTA -> new DeltaLibrary(table);
      case ICEBERG, ICEBERG_V3 -> new IcebergLibrary(table);
      case PAIMON, KEYED_PAIMON -> new PaimonLibrary(table);
    };
  }

  /** A definition whose key, if it has one, is the first column and the partition columns. */
  TableBuilder define(List<Column> columns, String... partitions) {
    TableBuilder table = TableDefinition.newBuilder(format).partitionKeys(partitions);
    columns.forEach(table::column);
    return switch (this) {
      case DELTA, CATALOG_MANAGED_DELTA, PAIMON -> table;
      case ICEBERG -> table.option("format-version", "2");
      case ICEBERG_V3 -> table.option("format-version", "3");
      case KEYED_PAIMON ->
          table
              .option("bucket", "1")
              .primaryKey(
                  Stream.concat(Stream.of(columns.get(0).name()), Stream.of(partitions))
                      .toArray(String[]::new));
    };
  }

  /** The properties with which single rows of a file can be deleted. */
  Map<String, String> deletingRows() {
    return switch (this) {
      case DELTA -> Map.of("delta.enableDeletionVectors", "true");
      case CATALOG_MANAGED_DELTA, ICEBERG, ICEBERG_V3 -> Map.of();
      case PAIMON, KEYED_PAIMON -> Map.of("deletion-vectors.enabled", "true");
    };
  }

  TestTable create(Server server, Tarn tarn, TableBuilder table) {
    Name name = Lake.SCHEMA.child("t" + UUID.randomUUID().toString().replace("-", ""));
    if (this == CATALOG_MANAGED_DELTA) {
      StagedDelta.create(server, tarn, name.last(), table.build());
    } else {
      tarn.tables().create(name, table.build());
    }
    return new TestTable(this, server, tarn, name);
  }
}
