package dev.tarn.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.engine.progress.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The second wall around a query on the server, with no check of its syntax in front. */
class SealTest {
  @Test
  void aSealedDatabaseReadsOnlyTheFilesThatItIsHanded(@TempDir Path folder)
      throws Declined, IOException {
    Path planned = Files.writeString(folder.resolve("planned"), "open");
    Path other = Files.writeString(folder.resolve("other"), "hidden");

    Path table = Files.createDirectory(folder.resolve("oth")).toRealPath();
    Path far = Files.writeString(table.resolve("far"), "open");
    Path astray = Files.createSymbolicLink(table.resolve("astray"), other);

    try (DuckDb database = DuckDb.open(new Limits(null, 1, null, true, Set.of(table)))) {
      assertThat(database.plainName(far)).isSymbolicLink();
      String handed =
          "SELECT content FROM read_text([%s, %s])"
              .formatted(
                  Sql.literal(database.plainName(planned)), Sql.literal(database.plainName(far)));
      assertThat(database.run(handed, Progress.NONE, row -> row.getString(1)))
          .containsExactly("open", "open");

      Path link = Files.createSymbolicLink(database.newFile(), other);
      for (String statement :
          List.of(
              "FROM read_text(%s)".formatted(Sql.literal(other)),
              "FROM read_text(%s)".formatted(Sql.literal(link)),
              "FROM read_text(%s)".formatted(Sql.literal(astray)),
              "FROM glob(%s)".formatted(Sql.literal(folder.resolve("*"))),
              "COPY (SELECT 1) TO " + Sql.literal(folder.resolve("made")),
              "ATTACH " + Sql.literal(folder.resolve("made")),
              "LOAD " + Sql.literal(other),
              "SET enable_external_access = true",
              "SET lock_configuration = false",
              "SET memory_limit = '1TB'")) {
        assertThatThrownBy(() -> database.run(statement))
            .as(statement)
            .hasMessageFindingMatch("disabled|locked");
      }
    }
    assertThat(planned).hasContent("open");
  }
}
