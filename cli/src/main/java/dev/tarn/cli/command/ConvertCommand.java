package dev.tarn.cli.command;

import dev.tarn.api.Name;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.output.Presentation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code table convert} command. */
@Command(
    name = "convert",
    description = "Make a Parquet or Hive Parquet table a Delta or Iceberg table, in place.",
    footer = {"", "No file is rewritten. Stop the table's writers first."})
public final class ConvertCommand implements Runnable {
  private final Console console;

  @Mixin private Names.OfTable name = new Names.OfTable();

  @Option(
      names = "--format",
      required = true,
      paramLabel = "FORMAT",
      description = "One of ${COMPLETION-CANDIDATES}.")
  private Format format = Format.DELTA;

  @Mixin private SharedFlags flags = new SharedFlags();

  enum Format {
    DELTA,
    ICEBERG
  }

  public ConvertCommand(Console console) {
    this.console = console;
  }

  @Override
  public void run() {
    Name table = name.in(flags.metalake());
    flags.run(
        console,
        tarn -> {
          TableInfo before = tarn.tables().load(table);
          TableInfo after = tarn.tables().convert(table, format.name());
          console.remark(
              before.format().equals(after.format())
                  ? "The table has that format already."
                  : "From now on, write to the table only as %s. A file that is just put in its folder is no part of it, and a vacuum deletes it."
                      .formatted(format));
          for (int i = 0; i < before.columns().size(); i++) {
            Column old = before.columns().get(i);
            Column now = after.columns().get(i);
            if (!old.name().equals(now.name())
                || !old.type().toString().equals(now.type().toString())) {
              console.remark(
                  "The column %s %s is now %s %s."
                      .formatted(old.quotedName(), old.type(), now.quotedName(), now.type()));
            }
          }
          flags.printer(console).print(Presentation.TABLE, after);
        });
  }
}
