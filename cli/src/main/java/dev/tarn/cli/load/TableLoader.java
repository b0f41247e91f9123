package dev.tarn.cli.load;

import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.rows.TableRows.Appended;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.Progress;
import dev.tarn.toolkit.columns.FittedColumns;
import dev.tarn.toolkit.input.Source;
import dev.tarn.toolkit.load.Inference;
import dev.tarn.toolkit.load.SourceRows;
import java.util.List;
import java.util.Optional;

/** Puts rows into tables, all of them or none. */
public final class TableLoader {
  private final Tarn tarn;
  private final Console console;

  /** A new table and its first rows. */
  public record Loaded(TableInfo table, Appended appended) {}

  public TableLoader(Tarn tarn, Console console) {
    this.tarn = tarn;
    this.console = console;
  }

  public Appended appendSamples(TableInfo table) {
    Appended appended = tarn.rows(table).append(SampleRows.of(table.columns()).iterator());
    console.remark("These are made-up sample rows.");
    return appended;
  }

  /** Whether a load adds to a table's rows or replaces them. */
  public enum Mode {
    APPEND,
    OVERWRITE
  }

  public Appended write(TableInfo table, Source source, Mode mode) {
    try (Interruption interruption = new Interruption(console)) {
      return write(table, source, mode, interruption);
    }
  }

  private Appended write(TableInfo table, Source source, Mode mode, Interruption interruption) {
    TableRows target = tarn.rows(table);
    try (Progress progress = Progress.of("Loading", console);
        SourceRows rows = new SourceRows(source, table.columns(), progress)) {
      Appended appended =
          switch (mode) {
            case APPEND -> target.append(interruption.guard(rows));
            case OVERWRITE -> target.overwrite(interruption.guard(rows));
          };
      rows.remarks().forEach(console::remark);
      return appended;
    }
  }

  /**
   * Creates a table and fills it. The whole input is checked first, so bad input creates nothing.
   * If the definition has no columns, they are those of the table at its location, or else are
   * inferred.
   */
  public Loaded create(Name name, TableDefinition definition, Source source) {
    if (!definition.columns().isEmpty()) {
      check(source, definition.columns());
      return fill(tarn.tables().create(name, definition), source);
    }
    Optional<TableInfo> adopted = adopt(name, definition);
    if (adopted.isPresent()) {
      return fill(adopted.get(), source);
    }
    Inference inference;
    try (Progress progress = Progress.of("Inferring", console)) {
      inference = new Inference(source, progress);
    }
    FittedColumns fitted = new FittedColumns(definition.withColumns(inference.columns()));
    if (!fitted.remarks().isEmpty()) {
      check(source, fitted.columns());
    }
    Loaded loaded =
        fill(tarn.tables().create(name, definition.withColumns(fitted.columns())), source);
    inference.remarks().forEach(console::remark);
    fitted.remarks().forEach(console::remark);
    return loaded;
  }

  private void check(Source source, List<Column> columns) {
    try (Progress progress = Progress.of("Checking", console);
        SourceRows rows = new SourceRows(source, columns, progress)) {
      rows.forEachRemaining(row -> {});
    }
  }

  /** Takes on the table that is at the definition's location, if there is one. */
  private Optional<TableInfo> adopt(Name name, TableDefinition definition) {
    if (definition.location() == null) {
      return Optional.empty();
    }
    try {
      return Optional.of(tarn.tables().create(name, definition));
    } catch (InvalidArgumentException e) {
      // Most likely it wants columns. Any other complaint comes again when it has them.
      return Optional.empty();
    }
  }

  private Loaded fill(TableInfo table, Source source) {
    try (Interruption interruption = new Interruption(console)) {
      try {
        return new Loaded(table, write(table, source, Mode.APPEND, interruption));
      } catch (OutcomeUnknownException e) {
        // The rows may be in the table.
        throw e;
      } catch (RuntimeException | VirtualMachineError e) {
        takeBack(table);
        throw e;
      }
    }
  }

  private void takeBack(TableInfo table) {
    try {
      if (table.managed()) {
        tarn.tables().purge(table.name());
      } else {
        tarn.tables().drop(table.name());
        console.remark(
            "The table is not in the catalog, but its files stay at %s."
                .formatted(table.location()));
      }
    } catch (TarnException e) {
      console.remark(
          "%s was created without the rows, and could not be deleted again: %s"
              .formatted(table.name().display(), e.getMessage()));
    }
  }
}
