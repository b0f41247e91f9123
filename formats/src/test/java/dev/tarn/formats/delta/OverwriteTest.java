package dev.tarn.formats.delta;

import static dev.tarn.formats.delta.TestTable.ID;
import static dev.tarn.formats.delta.TestTable.NAME;
import static dev.tarn.formats.delta.TestTable.by;
import static dev.tarn.formats.delta.TestTable.delta;
import static dev.tarn.formats.rows.RowReaders.drain;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.TableRows;
import dev.tarn.formats.table.Removal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OverwriteTest {
  private TestTable table;

  @BeforeEach
  void open(@TempDir Path folder) {
    table = new TestTable(folder);
  }

  @ParameterizedTest
  @ValueSource(strings = {"owner", "delta.enableRowTracking", "delta.enableInCommitTimestamps"})
  void replacesEveryRowInOneVersionAndKeepsTheOldOnes(String property) {
    table.create(delta(ID, NAME).withLayout(by("name")).withProperties(Map.of(property, "true")));
    table.append(Row.of(1, "a/b %"), Row.of(2, null));

    assertThat(overwrite(Row.of(3, "c"))).isEqualTo(new TableRows.Appended(1, 2));

    assertThat(table.read()).containsExactly(Row.of(3, "c"));
    assertThat(drain(table.rows().read(1))).hasSize(2);
    assertThat(overwrite()).isEqualTo(new TableRows.Appended(0, 3));
    assertThat(table.read()).isEmpty();
  }

  @Test
  void alsoReplacesWhatWasAppendedWhileItWrote() {
    table.create(delta(ID));

    table
        .rows()
        .overwrite(
            Stream.of(1)
                .map(
                    id -> {
                      table.append(Row.of(2));
                      return Row.of(id);
                    })
                .iterator());

    assertThat(table.read()).containsExactly(Row.of(1));
  }

  @Test
  void neverPassesAnAppendThatCameFirst() throws IOException {
    table.create(delta(ID));
    Commit overwrite = Commit.onLatest(new DeltaLog(table.log), Removal.EVERYTHING, null);
    table.append(Row.of(1));

    assertThat(overwrite.attempt(List.of(), List.of())).isEmpty();
  }

  @Test
  void aBadRowLeavesTheOldOnes() throws IOException {
    table.create(delta(ID));
    table.append(Row.of(1));

    assertThatThrownBy(() -> overwrite(Row.of(2), Row.of("three")))
        .isInstanceOf(InvalidArgumentException.class);
    assertThat(table.read()).containsExactly(Row.of(1));
    assertThat(table.dataFiles()).hasSize(1);
  }

  @Test
  void saysWhyATableCanOnlyBeAppendedTo() {
    table.create(delta(ID).withProperties(Map.of("delta.appendOnly", "true")));

    assertThatThrownBy(() -> overwrite(Row.of(1))).hasMessageContaining("append-only");
  }

  private TableRows.Appended overwrite(Row... rows) {
    return table.rows().overwrite(List.of(rows).iterator());
  }
}
