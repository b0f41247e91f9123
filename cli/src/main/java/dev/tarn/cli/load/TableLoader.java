package dev.tarn.cli.load;

import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.PendingTable;
import dev.tarn.api.rows.PendingTable.Created;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.rows.TableRows.Appended;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.Progress;
import dev.tarn.engine.ddl.FittedColumns;
import dev.tarn.engine.input.Source;
import dev.tarn.engine.load.Inference;
import dev.tarn.engine.load.SourceRows;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Puts rows into tables, all of them or none. */
public final class TableLoader {
  private final Tarn tarn;
  private final Console console;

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
    TableRows target = tarn.rows(table);
    try (Interruption interruption = new Interruption(console)) {
      return load(
          source,
          table.columns(),
          interruption,
          switch (mode) {
            case APPEND -> target::append;
            case OVERWRITE -> target::overwrite;
          });
    }
  }

  private <T> T load(
      Source source,
      List<Column> columns,
      Interruption interruption,
      Function<Iterator<Row>, T> commit) {
    try (Progress progress = Progress.of("Loading", console);
        SourceRows rows = new SourceRows(source, columns, progress)) {
      T committed = commit.apply(interruption.guard(rows));
      rows.remarks().forEach(console::remark);
      return committed;
    }
  }

  /**
   * Creates a table with its rows. The whole input is checked first, so bad input writes nothing.
   * If the definition has no columns, they are those of the table at its location, or else are
   * inferred.
   */
  public Created create(Name name, TableDefinition definition, Source source) {
    if (!definition.columns().isEmpty()) {
      check(source, definition.columns());
      return fill(tarn.beginTable(name, definition), source);
    }
    Optional<PendingTable> adopted = adopt(name, definition);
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
    Created loaded = fill(tarn.beginTable(name, definition.withColumns(fitted.columns())), source);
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
  private Optional<PendingTable> adopt(Name name, TableDefinition definition) {
    if (definition.location() == null) {
      return Optional.empty();
    }
    try {
      return Optional.of(tarn.beginTable(name, definition));
    } catch (InvalidArgumentException e) {
      // Most likely it wants columns. Any other complaint comes again when it has them.
      return Optional.empty();
    }
  }

  private Created fill(PendingTable table, Source source) {
    try (Interruption interruption = new Interruption(console);
        table) {
      return load(source, table.columns(), interruption, table::create);
    }
  }
}
