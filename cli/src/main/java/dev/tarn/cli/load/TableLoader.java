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
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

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
    console.remark("There was no --from, so these are made-up sample rows.");
    return appended;
  }

  /** Appends a file, or standard input if {@code from} is {@code -}. */
  public Appended append(TableInfo table, String from) {
    try (Input input = Input.open(from, console)) {
      return append(table, input);
    }
  }

  private Appended append(TableInfo table, Input input) {
    TableRows target = tarn.rows(table);
    CsvRows rows = new CsvRows(input, table.columns());
    Appended appended = target.append(rows);
    rows.remarks().forEach(console::remark);
    return appended;
  }

  /**
   * Creates a table and fills it. The whole input is checked first, so bad input creates nothing.
   * If the definition has no columns, they are those of the table at its location, or else are
   * inferred.
   */
  public Loaded create(Name name, TableDefinition definition, String from) {
    try (Input input = Input.openRepeatable(from, console)) {
      if (!definition.columns().isEmpty()) {
        new CsvRows(input, definition.columns()).check();
        return fill(tarn.tables().create(name, definition), input);
      }
      Optional<TableInfo> adopted = adopt(name, definition);
      if (adopted.isPresent()) {
        return fill(adopted.get(), input);
      }
      List<Column> inferred = Inference.columnsOf(input);
      List<String> doubts = Strays.remarks(input, inferred);
      Loaded loaded = fill(tarn.tables().create(name, definition.withColumns(inferred)), input);
      console.remark(
          inferred.stream()
              .map(Column::toString)
              .collect(Collectors.joining(", ", "Inferred the columns: ", "")));
      doubts.forEach(console::remark);
      return loaded;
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

  private Loaded fill(TableInfo table, Input input) {
    try {
      return new Loaded(table, append(table, input));
    } catch (OutcomeUnknownException e) {
      // The rows may be in the table.
      throw e;
    } catch (RuntimeException | VirtualMachineError e) {
      takeBack(table);
      throw e;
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
