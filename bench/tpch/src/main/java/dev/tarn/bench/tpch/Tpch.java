package dev.tarn.bench.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.function.Function;

/** The data and the queries come from Trino's generator. */
public final class Tpch {
  public static final int QUERIES = 22;

  private Tpch() {}

  public static List<String> tables() {
    return TpchTable.getTables().stream().map(TpchTable::getTableName).toList();
  }

  /** The statements of a query, which is numbered from 1. The last one gives the answer. */
  public static List<String> statements(int query) throws IOException {
    String text =
        Resources.toString(
            Resources.getResource(TpchTable.class, "queries/q%s.sql".formatted(query)), UTF_8);
    return Splitter.on(';')
        .trimResults()
        .omitEmptyStrings()
        .splitToList(text.replaceFirst("^--.*", ""));
  }

  /** Writes a table into a folder as Parquet, with money as decimals. */
  public static Path write(String name, double scale, Path folder)
      throws IOException, SQLException {
    TpchTable<?> table = TpchTable.getTable(name);
    Path text = folder.resolve(name + ".tbl");
    try (Writer out = Files.newBufferedWriter(text)) {
      for (TpchEntity row : table.createGenerator(scale, 1, 1)) {
        String line = row.toLine();
        out.append(line, 0, line.length() - 1).append('\n');
      }
    }
    String columns =
        table.getColumns().stream()
            .map(column -> "%s: '%s'".formatted(column.getColumnName(), type(column)))
            .collect(joining(", "));
    Path parquet = folder.resolve(name + ".parquet");
    try (Connection duckDb = connect();
        Statement copy = duckDb.createStatement()) {
      copy.execute(
          "COPY (FROM read_csv('%s', delim = '|', header = false, columns = {%s})) TO '%s'"
              .formatted(text, columns, parquet));
    }
    Files.delete(text);
    return parquet;
  }

  /** A DuckDB in which each table is a view of the Parquet files that a pattern matches. */
  public static Connection duckDb(Function<String, Path> files) throws SQLException {
    Connection duckDb = connect();
    try (Statement create = duckDb.createStatement()) {
      for (String table : tables()) {
        create.execute("CREATE VIEW %s AS FROM '%s'".formatted(table, files.apply(table)));
      }
    }
    return duckDb;
  }

  private static Connection connect() throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    return DriverManager.getConnection("jdbc:duckdb:", settings);
  }

  private static String type(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> "BIGINT";
      case INTEGER -> "INTEGER";
      case DATE -> "DATE";
      case DOUBLE -> "DECIMAL(15,2)";
      case VARCHAR -> "VARCHAR";
    };
  }
}
