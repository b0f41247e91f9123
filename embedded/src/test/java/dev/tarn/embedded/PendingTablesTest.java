package dev.tarn.embedded;

import static dev.tarn.embedded.TestLakehouse.COLUMNS;
import static dev.tarn.embedded.TestLakehouse.SCHEMA;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.AlreadyExistsException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.rows.PendingTable;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A pending table that is never closed stands for one whose process was killed. */
class PendingTablesTest {
  private static final Name TABLE = SCHEMA.child("t");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"delta", "iceberg", "paimon"})
  void whatWasAbandonedBlocksNothingAndGoesAfterAWeek(String format) throws IOException {
    TableInfo created;
    try (TestLakehouse lake = new TestLakehouse(folder, 0)) {
      lake.tarn.beginTable(TABLE, TableDefinition.of(format, COLUMNS));
      lake.tarn.beginTable(TABLE, external(format, "abandoned"));
      lake.tarn.beginTable(TABLE, external(format, "reused"));
      Files.writeString(folder.resolve("reused/mine.parquet"), "The user's");
      assertThat(lake.tarn.catalog("main").listTables("default")).isEmpty();

      created = create(lake.tarn, TableDefinition.of(format, COLUMNS), 1);
    }
    try (TestLakehouse lake = new TestLakehouse(folder, 8)) {
      lake.lakehouse.tidy(() -> false);

      assertThat(rows(lake.tarn)).containsExactly(Row.of(1L));
      assertThat(folder.resolve("warehouse").toFile().list())
          .containsExactly(created.id().toString());
      assertThat(folder.resolve("abandoned")).isEmptyDirectory();
      assertThat(folder.resolve("reused/mine.parquet")).exists();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta", "iceberg", "paimon"})
  void aTryThatLosesItsLocationOrItsNameCommitsNothing(String format) {
    try (TestLakehouse lake = new TestLakehouse(folder, 0)) {
      try (PendingTable managed = lake.tarn.beginTable(TABLE, TableDefinition.of(format, COLUMNS));
          PendingTable overtaken = lake.tarn.beginTable(TABLE, external(format, "t"))) {
        Iterator<Row> slow =
            Stream.of(1L, 2L)
                .map(
                    id -> {
                      if (id == 2) {
                        create(lake.tarn, external(format, "t"), 7);
                      }
                      return Row.of(id);
                    })
                .iterator();

        assertThatThrownBy(() -> overtaken.create(slow)).isInstanceOf(TarnException.class);
        assertThatThrownBy(() -> managed.create(List.of(Row.of(3L)).iterator()))
            .isInstanceOf(AlreadyExistsException.class);
      }

      assertThat(rows(lake.tarn)).containsExactly(Row.of(7L));
      assertThat(folder.resolve("warehouse")).isEmptyDirectory();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta", "paimon"})
  void rowsThatReachedTheFolderBeforeTheKillAreNotLoadedTwice(String format, @TempDir Path other) {
    try (TestLakehouse lake = new TestLakehouse(folder, 0);
        TestLakehouse byPath = new TestLakehouse(other, 0)) {
      lake.tarn.beginTable(TABLE, external(format, "t"));
      create(byPath.tarn, external(format, "t"), 1);

      create(lake.tarn, external(format, "t"), 1);

      assertThat(rows(lake.tarn)).containsExactly(Row.of(1L));
    }
  }

  private TableDefinition external(String format, String location) {
    return TableDefinition.of(format, COLUMNS).withLocation(folder.resolve(location).toString());
  }

  private static TableInfo create(Tarn tarn, TableDefinition definition, long id) {
    try (PendingTable table = tarn.beginTable(TABLE, definition)) {
      return table.create(List.of(Row.of(id)).iterator()).table();
    }
  }

  private static List<Row> rows(Tarn tarn) {
    List<Row> rows = new ArrayList<>();
    try (RowReader reader = tarn.rows(tarn.tables().load(TABLE)).read()) {
      reader.forEachRemaining(rows::add);
    }
    return rows;
  }
}
