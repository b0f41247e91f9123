package dev.tarn.formats.delta;

import static dev.tarn.formats.delta.TestCatalog.TABLE;
import static dev.tarn.formats.delta.TestTable.FORMAT;
import static dev.tarn.formats.delta.TestTable.ID;
import static dev.tarn.formats.delta.TestTable.NAME;
import static dev.tarn.formats.delta.TestTable.delta;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Change;
import dev.tarn.api.ColumnChange;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.core.format.Alteration;
import dev.tarn.core.format.Draft;
import dev.tarn.core.format.TableFormat;
import dev.tarn.core.format.TableState;
import dev.tarn.storage.Location;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Alterations that meet other writers, or a crash, between their plan and the store's commit. */
class AlterRaceTest {
  private static final ColumnChange RENAME = new ColumnChange.RenameColumn(List.of("id"), "key");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void afterACrashTheNameAndTheColumnsAgreeWithTheLog(boolean written) {
    TestTable table = new TestTable(folder.resolve("t"));
    try (TestCatalog catalog =
        catalog(
            draft -> {
              // This takes the version that the alteration had planned on.
              table.append(Row.of(1));
              if (written) {
                draft.write();
              }
              table.append(Row.of(2));
              throw new OutcomeUnknownException("The process ends here.", null);
            })) {
      catalog.create(delta(ID));
      assertThatThrownBy(() -> catalog.alter(RENAME, Change.rename("u")))
          .isInstanceOf(OutcomeUnknownException.class);
    }

    try (TestCatalog restarted = new TestCatalog(folder, FORMAT)) {
      TableInfo loaded = restarted.tarn.tables().load(TABLE.parent().child(written ? "u" : "t"));
      assertThat(loaded.columns()).hasToString(written ? "[key INT]" : "[id INT]");
      assertThat(loaded.properties().containsKey(ColumnMapping.MODE)).isEqualTo(written);
      assertThat(table.read()).containsExactlyInAnyOrder(Row.of(1), Row.of(2));
      TableInfo other =
          restarted.tarn.tables().create(TABLE.parent().child(written ? "t" : "u"), delta(ID));
      assertThat(other.id()).isNotEqualTo(loaded.id());
    }
  }

  @Test
  void aRowThatComesFirstKeepsItsColumnNullable() {
    TestTable table = new TestTable(folder.resolve("t"));
    try (TestCatalog catalog =
        catalog(
            draft -> {
              table.append(Row.of(null, "a"));
              return draft.write();
            })) {
      catalog.create(delta(ID, NAME));

      assertThatThrownBy(
              () -> catalog.alter(new ColumnChange.UpdateColumnNullability(List.of("id"), false)))
          .hasMessageContaining("may hold nulls");
      assertThat(catalog.load().columns()).containsExactly(ID, NAME);
    }
  }

  @Test
  void anotherWritersNewColumnIsNotUndone() {
    TestTable table = new TestTable(folder.resolve("t"));
    try (TestCatalog catalog =
        catalog(
            draft -> {
              table.alterColumns(ID, NAME);
              return draft.write();
            })) {
      catalog.create(delta(ID));

      assertThatThrownBy(() -> catalog.alter(RENAME)).isInstanceOf(ConflictException.class);
      assertThat(catalog.load().columns()).containsExactly(ID, NAME);
    }
  }

  private TestCatalog catalog(Function<Draft, TableState> write) {
    return new TestCatalog(folder, new Interrupted(write));
  }

  /** Delta, where something happens around the writing of each alteration. */
  private record Interrupted(Function<Draft, TableState> event) implements TableFormat {
    @Override
    public String name() {
      return FORMAT.name();
    }

    @Override
    public Draft create(TableDefinition declared, Location location) {
      return FORMAT.create(declared, location);
    }

    @Override
    public TableState register(TableDefinition declared, Location location) {
      return FORMAT.register(declared, location);
    }

    @Override
    public Optional<TableState> refresh(TableState known, Location location) {
      return FORMAT.refresh(known, location);
    }

    @Override
    public Draft alter(TableState current, Alteration alteration, Location location) {
      Draft draft = FORMAT.alter(current, alteration, location);
      return new Draft() {
        @Override
        public TableState state() {
          return draft.state();
        }

        @Override
        public boolean commitsItself() {
          return draft.commitsItself();
        }

        @Override
        public TableState write() {
          return event.apply(draft);
        }
      };
    }
  }
}
