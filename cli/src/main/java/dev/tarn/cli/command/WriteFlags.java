package dev.tarn.cli.command;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.rows.Changed;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.table.TableInfo;
import dev.tarn.cli.console.UsageException;
import dev.tarn.cli.output.ObjectPrinter;
import dev.tarn.engine.Loader;
import dev.tarn.engine.ddl.ColumnParser;
import dev.tarn.engine.input.InputFiles;
import dev.tarn.engine.input.InputOptions;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say what {@code table write} does with the rows that the table has. */
final class WriteFlags {
  enum Mode {
    APPEND,
    OVERWRITE,
    MERGE
  }

  @Option(
      names = "--mode",
      paramLabel = "MODE",
      description =
          "APPEND, the default; OVERWRITE, to replace every row or those of --where; or MERGE, to"
              + " update the rows that have the input's keys and insert the others.")
  private Mode mode = Mode.APPEND;

  @Option(
      names = "--on",
      paramLabel = "NAMES",
      description = "For MERGE, the columns of the key, separated by commas.")
  private @Nullable String on;

  @Option(
      names = "--where",
      paramLabel = "CONDITION",
      description =
          "For OVERWRITE, the rows to replace, such as \"day = '2030-03-02'\". The input must have no others.")
  private @Nullable String where;

  @Option(
      names = "--evolve",
      description =
          "Add the input's new columns, and widen types for its values, in the same commit.")
  private boolean evolve;

  /** Checks the flags, and passes on those that bear on reading the input. */
  void applyTo(InputOptions options, boolean hasInput) {
    if ((mode == Mode.MERGE) != (on != null)) {
      throw new UsageException("--mode MERGE and --on go together, as in --mode merge --on id.");
    }
    if (where != null && mode != Mode.OVERWRITE) {
      throw new UsageException("--where needs --mode OVERWRITE: it says which rows are replaced.");
    }
    if (!hasInput && evolve) {
      throw new UsageException("--evolve needs --from: sample rows have the table's own columns.");
    }
    if (!hasInput && mode != Mode.APPEND) {
      throw new UsageException(
          "--mode %s needs --from: sample rows replace no real ones.".formatted(mode));
    }
    options.set("evolve", Boolean.toString(evolve));
  }

  /** Makes the commit, and gives what prints its outcome. */
  Consumer<ObjectPrinter> load(Loader loader, TableInfo table, InputFiles source) {
    if (on != null || where != null) {
      Changed changed =
          on != null
              ? loader.merge(table, source, Values.parse("--on", on, ColumnParser::parseNames))
              : loader.replace(table, source, requireNonNull(where));
      return printer -> printer.printChanged(table.name(), changed);
    }
    TableRows.Appended appended =
        loader.write(
            table, source, mode == Mode.APPEND ? Loader.Mode.APPEND : Loader.Mode.OVERWRITE);
    return printer -> printer.printAppended(table.name(), appended);
  }
}
