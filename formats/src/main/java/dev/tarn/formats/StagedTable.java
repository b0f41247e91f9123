package dev.tarn.formats;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.Name;
import dev.tarn.api.rows.PendingTable;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.spi.Commits;
import dev.tarn.api.spi.Document;
import dev.tarn.api.spi.Staging;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A pending table of a native catalog, which nobody sees until its rows are written. */
final class StagedTable implements PendingTable {
  private final Staging staging;
  private final Staging.Staged staged;
  private final TableInfo table;
  private final Function<Commits, TableRows> rows;
  private @Nullable TableInfo published;

  StagedTable(Staging staging, Staging.Staged staged, Function<Commits, TableRows> rows) {
    this.staging = staging;
    this.staged = staged;
    this.table = staged.table();
    this.rows = rows;
  }

  @Override
  public List<Column> columns() {
    return table.columns();
  }

  @Override
  public Created create(Iterator<Row> first) {
    TableRows target = rows.apply(new Publishing());
    TableRows.Appended appended =
        staged.leftOver() ? target.overwrite(checked(first)) : target.append(checked(first));
    if (published == null) {
      published = staging.publish(table.name(), table.id(), null);
    }
    return new Created(published, appended);
  }

  @Override
  public void close() {
    if (published == null) {
      staging.discard(table.name(), table.id());
    }
  }

  /**
   * The rows may take long. Once they end, and before their commit, the folder must still be ours.
   */
  private Iterator<Row> checked(Iterator<Row> first) {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        boolean more = first.hasNext();
        if (!more) {
          staging.check(table.name(), table.id());
        }
        return more;
      }

      @Override
      public Row next() {
        return first.next();
      }
    };
  }

  /** Where a commit goes through the catalog, the first one is what creates the table. */
  private final class Publishing implements Commits {
    @Override
    public Document load(Name name) {
      return requireNonNull(staged.document());
    }

    @Override
    public Document commit(Name name, String request) {
      published = staging.publish(name, table.id(), request);
      return load(name);
    }
  }
}
