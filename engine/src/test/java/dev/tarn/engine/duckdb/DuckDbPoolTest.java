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

class DuckDbPoolTest {
  private static final Limits SEALED = new Limits(null, 1, null, true);
  private static final String SETTINGS =
      "SELECT string_agg(name || value ORDER BY name) FROM duckdb_settings()";

  @Test
  void aStatementFindsNothingOfTheOneBeforeIt(@TempDir Path folder) throws Declined, IOException {
    Path file = Files.writeString(folder.resolve("rows"), "hidden");
    Path handed;
    try (DuckDbPool pool = new DuckDbPool()) {
      String settings;
      try (DuckDb first = pool.open(SEALED)) {
        settings = one(first, SETTINGS);
        handed = first.plainName(file);
        first.run("CREATE SCHEMA s; CREATE TABLE t AS SELECT 1; CREATE MACRO m() AS 1");
        first.run("SET VARIABLE v = 1; SET errors_as_json = true");
        first.disableOptimizers(List.of("deliminator"));
        var unused = first.stream("FROM range(100000000)", Progress.NONE);
      }
      try (DuckDb second = pool.open(SEALED)) {
        assertThat(second.newFile().getParent().getParent())
            .as("the same instance")
            .isEqualTo(handed.getParent().getParent());
        assertThat(handed).doesNotExist();
        assertThat(one(second, SETTINGS)).isEqualTo(settings);
        assertThat(one(second, "SELECT getvariable('v')")).isNull();
        for (String statement : List.of("FROM t", "SELECT m()", "DROP SCHEMA s")) {
          assertThatThrownBy(() -> second.run(statement)).hasMessageContaining("does not exist");
        }
      }
    }
    assertThat(handed.getParent().getParent()).doesNotExist();
  }

  @Test
  void aFolderThatWasOpenToOneStatementIsShutToTheNext(@TempDir Path folder)
      throws Declined, IOException {
    Path file = Files.writeString(folder.toRealPath().resolve("rows"), "hidden");
    String read = "SELECT content FROM read_text(%s)".formatted(Sql.literal(file));
    try (DuckDbPool pool = new DuckDbPool()) {
      try (DuckDb first = pool.open(new Limits(null, 1, null, true, Set.of(file.getParent())))) {
        assertThat(one(first, read)).isEqualTo("hidden");
      }
      try (DuckDb second = pool.open(SEALED)) {
        assertThatThrownBy(() -> second.run(read)).hasMessageContaining("disabled");
      }
    }
  }

  @Test
  void aFunctionInJavaEndsWithItsStatement() throws Declined {
    try (DuckDbPool pool = new DuckDbPool()) {
      for (boolean answer : List.of(true, false)) {
        try (DuckDb database = pool.open(SEALED)) {
          String test = database.newTest(text -> answer);
          assertThat(one(database, "SELECT %s('')".formatted(test))).isEqualTo("" + answer);
        }
      }
    }
  }

  @Test
  void soDoesASink() throws Declined {
    try (DuckDbPool pool = new DuckDbPool()) {
      String sink;
      try (DuckDb first = pool.open(SEALED)) {
        sink = first.newSink(String.class, value -> {});
      }
      try (DuckDb second = pool.open(SEALED)) {
        assertThatThrownBy(() -> second.run("SELECT %s('')".formatted(sink)))
            .hasMessageContaining("does not exist");
      }
    }
  }

  private static String one(DuckDb database, String query) throws Declined {
    return database.run(query, Progress.NONE, row -> row.getString(1)).get(0);
  }
}
