package dev.tarn.formats.delta;

import static dev.tarn.formats.delta.TestTable.ID;
import static dev.tarn.formats.delta.TestTable.delta;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.rows.ParquetFiles;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** delta-rs logs the space in a partition column's name as it is. */
class UnescapedPathsTest {
  private static final String PATH = "sale day=a/part-0.parquet";

  @TempDir Path folder;

  @Test
  void suchAFileIsReadAndKeepsItsSpellingInCheckpointsAndRemovals() throws IOException {
    TestTable table = new TestTable(folder);
    table.create(delta(ID).withProperties(Map.of("delta.checkpointInterval", "2")));
    Path file = folder.resolve(PATH);
    Files.createDirectory(file.getParent());
    ParquetFiles.load().write(file, List.of(ID), List.of(Row.of(1)).iterator());
    table.commit(
        Map.of(
            "add",
            Map.of(
                "path",
                PATH,
                "partitionValues",
                Map.of(),
                "size",
                Files.size(file),
                "modificationTime",
                1,
                "dataChange",
                true)));
    assertThat(table.read()).containsExactly(Row.of(1));

    table.append(Row.of(2));
    Path checkpoint = folder.resolve("_delta_log/00000000000000000002.checkpoint.parquet");
    try (RowReader actions =
        ParquetFiles.load()
            .read(
                checkpoint,
                List.of(Column.of("add", Type.struct(Column.of("path", Type.STRING)))))) {
      assertThat(actions).toIterable().contains(Row.of(Row.of(PATH)));
    }
    assertThat(table.read()).containsExactly(Row.of(1), Row.of(2));

    table.rows().overwrite(List.of(Row.of(3)).iterator());
    assertThat(table.actions(3, "remove"))
        .extracting(action -> action.get("path").asText())
        .contains(PATH);
    assertThat(table.read()).containsExactly(Row.of(3));
  }
}
