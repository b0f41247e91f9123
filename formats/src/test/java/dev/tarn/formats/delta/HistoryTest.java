package dev.tarn.formats.delta;

import static dev.tarn.formats.delta.TestTable.ID;
import static dev.tarn.formats.delta.TestTable.delta;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.TableRows.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryTest {
  private TestTable table;

  @BeforeEach
  void pickAFolder(@TempDir Path folder) {
    table = new TestTable(folder);
  }

  @Test
  void listsEveryCommitNewestFirst() {
    assertThat(table.rows().history()).isEmpty();
    table.create(delta(ID));
    table.append(Row.of(1));

    assertThat(table.rows().history())
        .extracting(Version::version, Version::operation)
        .containsExactly(tuple(1L, "APPEND"), tuple(0L, "CREATE TABLE"));
  }

  @Test
  void anotherWritersAccountIsShownAndItsInCommitTimestampCounts() {
    table.create(delta(ID));
    table.commit(
        Map.of(
            "commitInfo",
            Map.of(
                "timestamp",
                5,
                "inCommitTimestamp",
                7,
                "operation",
                "DELETE",
                "operationParameters",
                Map.of("predicate", "id = 1"),
                "operationMetrics",
                Map.of("rows", 3))));

    assertThat(table.rows().history().get(0))
        .isEqualTo(
            new Version(
                1,
                Instant.ofEpochMilli(7),
                null,
                "DELETE",
                0L,
                0L,
                true,
                Map.of("predicate", "id = 1", "rows", "3")));
  }

  @Test
  void aCommitThatSaysNothingOfItselfHasItsFilesTime() throws IOException {
    table.create(delta(ID));
    table.alter(metadata -> metadata.put("description", "new"));
    Files.setLastModifiedTime(table.log.commit(1).toPath(), FileTime.fromMillis(9000));

    assertThat(table.rows().history().get(0))
        .isEqualTo(new Version(1, Instant.ofEpochSecond(9), null, "", 0L, 0L, true, Map.of()));
  }

  @Test
  void aCleanedLogShowsWhatIsLeft() throws IOException {
    table.create(delta(ID).withProperties(Map.of("delta.checkpointInterval", "2")));
    for (int id = 1; id <= 3; id++) {
      table.append(Row.of(id));
    }
    Files.delete(table.log.commit(0).toPath());
    Files.delete(table.log.commit(1).toPath());

    assertThat(table.rows().history()).extracting(Version::version).containsExactly(3L, 2L);
    table.rows().overwrite(List.of(Row.of(4)).iterator());
    assertThat(table.rows().history().get(0).rowsRemoved()).isEqualTo(3);
  }
}
