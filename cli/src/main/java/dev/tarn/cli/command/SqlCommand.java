package dev.tarn.cli.command;

import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.UsageException;
import dev.tarn.cli.load.Interruption;
import dev.tarn.cli.output.ExportTargets;
import dev.tarn.cli.output.RowPrinter;
import dev.tarn.cli.sql.Prompt;
import dev.tarn.cli.sql.Scripts;
import dev.tarn.cli.sql.Statements;
import dev.tarn.engine.Bulk;
import dev.tarn.engine.Exporter;
import dev.tarn.engine.duckdb.RowSet;
import dev.tarn.engine.progress.Observer;
import dev.tarn.engine.sql.Explanation;
import dev.tarn.engine.sql.text.QueryText;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code sql} command. */
@Command(
    name = "sql",
    description = "Query and change tables with SQL, in DuckDB's dialect.",
    footer = {"", "Without a statement it reads standard input, or at a terminal gives a prompt."})
public final class SqlCommand implements Runnable {
  private final Console console;

  @Parameters(
      arity = "0..1",
      paramLabel = "SQL",
      description = "Statements, separated by semicolons.")
  private @Nullable String sql;

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "Run the statements in a file.")
  private @Nullable Path file;

  @Option(
      names = "--schema",
      paramLabel = "NAME",
      description = "The catalog.schema that completes short names. Default: main.default.")
  private String schema = "main.default";

  @Option(
      names = "--max_results",
      paramLabel = "N",
      converter = Values.Count.class,
      description = "The most rows to give. Default: 100 as a table, otherwise all.")
  private @Nullable Long maxRows;

  @Option(
      names = "--to",
      paramLabel = "FILE",
      description =
          "Write the last statement's rows to a .csv, .tsv, .json, .jsonl, .parquet or .xlsx file,"
              + " replacing it.")
  private @Nullable Path to;

  @Option(
      names = "--exact",
      description =
          "In a CSV or TSV file, put no ' before text that a spreadsheet would run as a formula.")
  private boolean exact;

  @Option(names = "--remote", description = "Run on the server, and read no file on this machine.")
  private boolean remote;

  @Mixin private SharedFlags flags = new SharedFlags();

  public SqlCommand(Console console) {
    this.console = console;
  }

  @Override
  public void run() {
    if (sql != null && file != null) {
      throw new UsageException("Give either the SQL or --file, not both.");
    }
    if (sql != null && sql.matches("(?i)\\S+\\.sql")) {
      throw new UsageException("To run the statements in a file, write --file " + sql);
    }
    if (!remote) {
      Bulk.WHEN_IT_PAYS.prepareQuery();
    } else if (flags.serverUrl(console).isEmpty()) {
      throw new UsageException("--remote needs a server. Give --server, or set $TARN_SERVER.");
    }
    if (sql == null && file == null && to == null && console.canAsk()) {
      prompt();
      return;
    }
    List<QueryText> script =
        QueryText.typed(sql == null ? Scripts.read(console, file) : sql).statements();
    if (script.isEmpty()) {
      throw new UsageException("There is no statement to run.");
    }
    run(
        script,
        to == null ? null : ExportTargets.of(console, to.toString(), flags.output(), exact));
  }

  private void run(List<QueryText> script, Exporter.@Nullable Target target) {
    flags.run(
        console,
        tarn -> {
          try (Interruption interruption = Interruption.ofSql(console);
              Statements statements = statements(tarn, interruption)) {
            interruption.onInterrupt(statements::cancel);
            for (int i = 0; i < script.size(); i++) {
              try (RowSet result = statements.run(script.get(i))) {
                if (target != null && i == script.size() - 1) {
                  export(new Exporter(tarn, Bulk.WHEN_IT_PAYS, interruption), result, target);
                } else {
                  print(result);
                }
              }
            }
          }
        });
  }

  private void prompt() {
    flags.run(
        console,
        tarn -> {
          try (Statements statements = statements(tarn, console)) {
            new Prompt(console, tarn, statements, this::print).run();
          }
        });
  }

  private Statements statements(Tarn tarn, Observer observer) {
    Name start = Names.schema(flags.metalake(), schema);
    return new Statements(
        tarn,
        start,
        console.resolve(""),
        observer,
        remote,
        () -> flags.serverUrl(console).isPresent());
  }

  private void export(Exporter exporter, RowSet result, Exporter.Target target) {
    if (result.columns().isEmpty()) {
      throw new UsageException("The last statement gives no rows, so there is nothing for --to.");
    }
    flags
        .printer(console)
        .printExported(String.valueOf(to), exporter.export(result, maxRows, target));
  }

  private void print(RowSet result) {
    if (!result.columns().isEmpty()) {
      boolean isPlan = result.columns().equals(Explanation.COLUMNS);
      new RowPrinter(console, flags.output(), exact)
          .print(result.rows(), isPlan ? Long.valueOf(Long.MAX_VALUE) : maxRows);
    }
  }
}
