package dev.tarn.formats.paimon;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.core.format.Draft;
import dev.tarn.core.format.TableState;
import dev.tarn.formats.storage.StrayFiles;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.util.List;
import java.util.stream.Stream;
import org.apache.paimon.catalog.CatalogUtils;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.TableSchema;

/** Creates tables, and adopts those that a folder already holds. */
final class NewTables {
  private NewTables() {}

  static Draft create(Storage storage, Schema schema, Location location) {
    CatalogUtils.validateCreateTable(schema, false);
    TableState planned = States.of(TableSchema.create(0, schema), location);
    if (!States.hasFiles(planned)) {
      // Readers list the folder, and fail if it is missing.
      return new Draft() {
        @Override
        public TableState state() {
          return planned;
        }

        @Override
        public TableState write() {
          if (location.isLocal()) {
            TableFolder folder = TableFolder.of(storage, location);
            PaimonFailures.run(() -> folder.io().mkdirs(folder.path()));
          }
          return planned;
        }
      };
    }
    TableFolder folder = TableFolder.of(storage, location);
    if (schema.fields().isEmpty() || folder.schemas().latest().isPresent()) {
      return Draft.of(adopt(planned.definition(), folder));
    }
    StrayFiles.refuse(storage, location, name -> false);
    Schema named = BinaryPartitions.named(schema);
    return FileDraft.of(
        folder,
        States.of(TableSchema.create(0, named), location),
        () -> folder.schemas().createTable(named));
  }

  /** The table in a folder, unless what was declared of it says otherwise. */
  static TableState adopt(TableDefinition declared, TableFolder folder) {
    Replacement.settle(folder);
    TableState found = States.read(folder);
    TableDefinition actual = found.definition();
    requireSame("columns", shapes(declared.columns()), shapes(actual.columns()), folder);
    requireSame(
        "partitions", declared.layout().partitioning(), actual.layout().partitioning(), folder);
    requireSame("primary key", keys(declared), keys(actual), folder);
    declared
        .properties()
        .forEach(
            (key, value) -> {
              // Paimon's client passes its own owner along with what it read from the files.
              if (!key.equals("owner")) {
                requireSame(
                    "option '" + key + "'",
                    List.of(value),
                    Stream.ofNullable(actual.properties().get(key)).toList(),
                    folder);
              }
            });
    return found;
  }

  /** Paimon makes a key's columns NOT NULL by itself, so nullability is no contradiction. */
  private static List<String> shapes(List<Column> columns) {
    return columns.stream().map(column -> column.quotedName() + " " + column.type()).toList();
  }

  private static List<Expression.Field> keys(TableDefinition table) {
    return table.layout().indexes().stream().flatMap(index -> index.fields().stream()).toList();
  }

  private static void requireSame(
      String what, List<?> declared, List<?> actual, TableFolder folder) {
    if (!declared.isEmpty() && !declared.equals(actual)) {
      throw new InvalidArgumentException(
          "The Paimon table at %s has the %s %s, not %s. Declare none to take the table as it is."
              .formatted(folder.location(), what, actual, declared));
    }
  }
}
