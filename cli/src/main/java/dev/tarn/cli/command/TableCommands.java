package dev.tarn.cli.command;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Tarn;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.rows.TableRows.Appended;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.load.TableLoader;
import dev.tarn.cli.output.ObjectPrinter;
import dev.tarn.cli.output.Presentation;
import dev.tarn.cli.output.RowPrinter;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code table} commands. */
@Command(name = "table", description = "Create, list, get, read, write and delete tables.")
public final class TableCommands {
  private final Console console;

  public TableCommands(Console console) {
    this.console = console;
  }

  @Command(
      description = "Create a table: empty, from a CSV file, or over an existing Delta table.",
      footer = {
        "",
        "Types: BOOLEAN, BYTE, SHORT, INT, LONG, FLOAT, DOUBLE, DATE, TIMESTAMP, TIMESTAMP_NTZ,"
            + " STRING, BINARY, DECIMAL(p,s), CHAR(n), VARCHAR(n), ARRAY<type>, MAP<type, type>,"
            + " STRUCT<name type, ...>, and SQL synonyms such as BIGINT. A column may end in NOT"
            + " NULL and COMMENT 'text'. Put `backticks` around a name with spaces or symbols."
      })
  void create(@Mixin Names.OfTable name, @Mixin NewTable table, @Mixin SharedFlags flags) {
    Name fullName = name.in(flags.metalake());
    TableDefinition definition = table.definition(console);
    String from = table.from();
    try (Tarn tarn = flags.connect(console)) {
      TableInfo created;
      if (from == null) {
        created = tarn.tables().create(fullName, definition);
      } else {
        TableLoader.Loaded loaded =
            new TableLoader(tarn, console).create(fullName, definition, from);
        console.remark(ObjectPrinter.sentence(fullName, loaded.appended()));
        created = loaded.table();
      }
      flags.printer(console).print(Presentation.TABLE, created);
    }
  }

  @Command(description = "Show a table and its columns.")
  void get(@Mixin Names.OfTable name, @Mixin SharedFlags flags) {
    try (Tarn tarn = flags.connect(console)) {
      TableInfo table = tarn.tables().load(name.in(flags.metalake()));
      flags.printer(console).print(Presentation.TABLE, table);
    }
  }

  @Command(description = "List the tables of a schema.")
  void list(@Mixin Names.OfListedSchema schema, @Mixin Paging paging, @Mixin SharedFlags flags) {
    try (Tarn tarn = flags.connect(console)) {
      List<TableInfo> tables =
          paging.fetch(page -> tarn.tables().list(schema.in(flags.metalake()), page), console);
      flags.printer(console).printAll(Presentation.TABLE, tables);
    }
  }

  @Command(description = "Print the rows of a Delta table.")
  void read(
      @Mixin Names.OfTable name,
      @Option(
              names = "--max_results",
              paramLabel = "N",
              converter = Values.Count.class,
              description = "The most rows to print. Default: 100 as a table, otherwise all.")
          @Nullable Long maxRows,
      @Option(
              names = "--version",
              paramLabel = "N",
              converter = Values.Count.class,
              description = "Read this version instead of the latest.")
          @Nullable Long version,
      @Mixin SharedFlags flags) {
    try (Tarn tarn = flags.connect(console)) {
      TableRows rows = tarn.rows(tarn.tables().load(name.in(flags.metalake())));
      try (RowReader reader = version == null ? rows.read() : rows.read(version)) {
        new RowPrinter(console, flags.output()).print(reader, maxRows);
      }
    }
  }

  @Command(description = "Append rows to a Delta table, in one commit.")
  void write(
      @Mixin Names.OfTable name,
      @Option(
              names = "--from",
              paramLabel = "FILE",
              description =
                  "A CSV file whose header names the columns; - is standard input. Without it,"
                      + " made-up sample rows are written.")
          @Nullable String from,
      @Mixin SharedFlags flags) {
    try (Tarn tarn = flags.connect(console)) {
      TableInfo table = tarn.tables().load(name.in(flags.metalake()));
      TableLoader loader = new TableLoader(tarn, console);
      Appended appended = from == null ? loader.appendSamples(table) : loader.append(table, from);
      flags.printer(console).printAppended(table.name(), appended);
    }
  }

  @Command(description = "Delete a table. The files of an external table stay.")
  void delete(@Mixin Names.OfTable name, @Mixin SharedFlags flags) {
    Name table = name.in(flags.metalake());
    try (Tarn tarn = flags.connect(console)) {
      tarn.tables().drop(table);
    }
    flags.printer(console).printDeleted(ObjectKind.TABLE, table);
  }
}
