package dev.tarn.bench;

import dev.tarn.api.Tarn;
import dev.tarn.api.rows.RowReader;
import dev.tarn.bench.Report.Baseline;
import dev.tarn.bench.tpch.Tpch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** TPC-H's queries against the same DuckDB on the tables' own files. */
final class TpchPart {
  private TpchPart() {}

  static void run(Rig rig) throws IOException, SQLException {
    Map<String, Path> files = new HashMap<>();
    for (String table : Tpch.tables()) {
      files.put(table, Tpch.write(table, 1, rig.newFolder()));
    }
    List<String> statements = new ArrayList<>();
    for (int query = 1; query <= Tpch.QUERIES; query++) {
      statements.addAll(Tpch.statements(query));
    }
    Path script =
        Files.writeString(rig.newFolder().resolve("tpch.sql"), String.join(";\n", statements));
    for (String format : List.of("Delta", "Iceberg")) {
      Folder folder = new Folder(rig);
      for (Map.Entry<String, Path> table : files.entrySet()) {
        folder.create(table.getKey(), format, table.getValue());
      }
      Rig.Trial peer = () -> timeDuckDb(folder, statements);
      report(
          "as one command, " + format,
          Rig.medians(
              () -> folder.time("sql", "--file", script.toString(), "--output", "csv"), peer));
      try (Server server = rig.tarn(folder.data());
          Tarn tarn = Tarn.connect(server.url())) {
        report("on a server, " + format, Rig.medians(() -> timeServer(tarn, statements), peer));
      }
    }
  }

  private static void report(String how, List<Double> seconds) {
    Report.atMost(
        1.3, "TPC-H " + how, seconds.get(0), " s", new Baseline("DuckDB", seconds.get(1)));
  }

  private static Duration timeServer(Tarn tarn, List<String> statements) {
    long start = System.nanoTime();
    for (String sql : statements) {
      try (RowReader rows = tarn.sql(sql)) {
        rows.forEachRemaining(row -> {});
      }
    }
    return Duration.ofNanos(System.nanoTime() - start);
  }

  private static Duration timeDuckDb(Folder folder, List<String> statements) throws IOException {
    long start = System.nanoTime();
    try (Connection duckDb = Tpch.duckDb(table -> folder.files(table).resolve("**/*.parquet"));
        Statement statement = duckDb.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    } catch (SQLException e) {
      throw new IOException(e);
    }
    return Duration.ofNanos(System.nanoTime() - start);
  }
}
