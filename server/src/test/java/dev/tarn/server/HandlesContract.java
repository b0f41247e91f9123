package dev.tarn.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.TableChange;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.AlreadyExistsException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotEmptyException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.handle.Catalog;
import dev.tarn.api.handle.Identifier;
import dev.tarn.api.handle.Table;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.rows.Selection;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Type;
import dev.tarn.api.view.Representation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the handles promise, however the API is opened. */
interface HandlesContract {
  Identifier TABLE = Identifier.create("default", "t");

  Tarn tarn();

  @Test
  default void theIgnoreFlagsHideOnlyWhatTheyName() {
    Catalog catalog = tarn().catalog("main");
    TableDefinition definition =
        TableDefinition.newBuilder("iceberg").column("id", Type.INT).build();
    Identifier missing = Identifier.create("nowhere", "t");
    Identifier view = Identifier.create("default", "v");
    catalog.createTable(TABLE, definition, false);
    catalog
        .asViewCatalog()
        .createView(
            view,
            null,
            definition.columns(),
            List.of(new Representation("spark", "SELECT 1")),
            null,
            null,
            Map.of());

    catalog.createDatabase("default", true);
    catalog.createTable(TABLE, definition, true);
    catalog.dropTable(missing, true);
    catalog.alterTable(missing, TableChange.dropColumn("id"), true);
    catalog.dropDatabase("nowhere", true, false);
    assertThat(
            catalog.tableExists(missing)
                || catalog.tableExists(view)
                || catalog.databaseExists("nowhere"))
        .isFalse();

    assertThatThrownBy(() -> catalog.createTable(TABLE, definition, false))
        .isInstanceOf(AlreadyExistsException.class);
    assertThatThrownBy(() -> catalog.createTable(view, definition, true))
        .isInstanceOf(AlreadyExistsException.class);
    assertThatThrownBy(() -> catalog.createTable(missing, definition, true))
        .isInstanceOf(NotFoundException.class);
    assertThatThrownBy(() -> catalog.renameTable(TABLE, missing, true))
        .isInstanceOf(NotFoundException.class);
    assertThatThrownBy(() -> catalog.alterTable(TABLE, TableChange.dropColumn("other"), true))
        .isInstanceOf(InvalidArgumentException.class);
    assertThatThrownBy(() -> catalog.dropDatabase("default", true, false))
        .isInstanceOf(NotEmptyException.class);
    tarn().metalake("default").dropCatalog("main", true);
    assertThatThrownBy(() -> catalog.tableExists(TABLE)).isInstanceOf(NotFoundException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta", "iceberg", "paimon"})
  default void rowsAreReadByTheColumnsThatTheTableHasNow(String format) {
    Catalog catalog = tarn().catalog("main");
    catalog.createTable(
        TABLE,
        TableDefinition.newBuilder(format)
            .column("id", Type.INT)
            .column("city", Type.STRING)
            .column("gone", Type.STRING)
            .partitionKeys("city")
            .build(),
        false);
    catalog.getTable(TABLE).append(List.of(Row.of(1, "Oslo", "x")));

    catalog.alterTable(
        TABLE,
        List.of(
            TableChange.updateColumnType("id", Type.LONG),
            TableChange.renameColumn("id", "key"),
            TableChange.dropColumn("gone"),
            TableChange.addColumn("note", Type.STRING)),
        false);
    Table table = catalog.getTable(TABLE);
    table.append(List.of(Row.of(2L, "Bern", "new")));

    try (RowReader rows = table.read()) {
      assertThat(rows)
          .toIterable()
          .containsExactlyInAnyOrder(Row.of(1L, "Oslo", null), Row.of(2L, "Bern", "new"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"-1", "2"})
  default void aPaimonTableWithAKeyUpsertsAndKeepsItsVersions(String buckets) {
    Catalog catalog = tarn().catalog("main");
    catalog.createTable(
        TABLE,
        TableDefinition.newBuilder("paimon")
            .column("id", Type.INT)
            .column("v", Type.STRING)
            .primaryKey("id")
            .option("bucket", buckets)
            .build(),
        false);
    TableRows table = catalog.getTable(TABLE).rows();

    long first = table.append(List.of(Row.of(1, "a"), Row.of(2, "b")).iterator()).version();
    long second = table.append(List.of(Row.of(2, "B"), Row.of(3, "c")).iterator()).version();
    assertThatThrownBy(() -> table.append(List.of(Row.of(4, "d"), Row.of(null, "e")).iterator()))
        .hasMessageContaining("in row 2, column id is NOT NULL");
    long third = table.overwrite(List.of(Row.of(9, "z")).iterator()).version();

    assertThat(table.history())
        .extracting(TableRows.Version::version)
        .startsWith(third)
        .contains(second, first);
    assertThat(all(table.read(first))).containsExactlyInAnyOrder(Row.of(1, "a"), Row.of(2, "b"));
    assertThat(all(table.read(Selection.ALL.withVersion(second).withColumns(List.of("v")))))
        .containsExactlyInAnyOrder(Row.of("a"), Row.of("B"), Row.of("c"));
    assertThat(all(table.read())).containsExactly(Row.of(9, "z"));
    table.overwrite(Collections.emptyIterator());
    assertThat(all(table.read())).isEmpty();
  }

  private static List<Row> all(RowReader reader) {
    try (reader) {
      List<Row> rows = new ArrayList<>();
      reader.forEachRemaining(rows::add);
      return rows;
    }
  }
}
