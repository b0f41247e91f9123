package dev.tarn.formats.delta;

import static dev.tarn.formats.delta.TestTable.ID;
import static dev.tarn.formats.delta.TestTable.NAME;
import static dev.tarn.formats.delta.TestTable.by;
import static dev.tarn.formats.delta.TestTable.delta;
import static dev.tarn.formats.rows.RowReaders.drain;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.Selection;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SelectionTest {
  private TestTable table;

  @BeforeEach
  void open(@TempDir Path folder) {
    table = new TestTable(folder);
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "name", "id"})
  void givesTheNamedColumnsInTheirOrder(String mapping) {
    table.create(
        delta(ID, NAME, Column.of("ok", Type.BOOLEAN))
            .withLayout(by("name"))
            .withProperties(Map.of(ColumnMapping.MODE, mapping)));
    table.append(Row.of(1, "a", true), Row.of(2, "a", false));

    assertThat(read("ok", "name", "id"))
        .containsExactly(Row.of(true, "a", 1), Row.of(false, "a", 2));
    assertThat(read("name")).containsExactly(Row.of("a"), Row.of("a"));
    assertThatThrownBy(() -> read("nmae"))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContainingAll("orders", "'nmae'", "id, name, ok");
  }

  @Test
  void theOtherColumnsAreNotReadFromTheFile() throws IOException {
    table.create(delta(NAME, ID).withProperties(Map.of("delta.parquet.compression.codec", "none")));
    table.append(Row.of("x".repeat(1000), 1));
    Path file = table.dataFiles().get(0);
    byte[] bytes = Files.readAllBytes(file);
    bytes[500] = 'y';
    Files.write(file, bytes);

    assertThat(read("id")).containsExactly(Row.of(1));
    assertThatThrownBy(table::read).isInstanceOf(StorageException.class);
  }

  private List<Row> read(String... columns) {
    return drain(table.rows().read(Selection.ALL.withColumns(List.of(columns))));
  }
}
