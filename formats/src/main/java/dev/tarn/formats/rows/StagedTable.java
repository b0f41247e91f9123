package dev.tarn.formats.rows;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.Name;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.spi.Commits;
import dev.tarn.api.spi.Document;
import dev.tarn.api.spi.Staging;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.formats.table.Operation;
import dev.tarn.formats.table.Removal;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A pending table of a native catalog, which nobody sees until its rows are written. */
final class StagedTable implements NewTable {
  private final Staging staging;
  private final Staging.Staged staged;
  private final TableInfo table;
  private final Function<Commits, StoredTable> rows;
  private @Nullable TableInfo published;

  StagedTable(Staging staging, Staging.Staged staged, Function<Commits, StoredTable> rows) {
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
  public <E extends Exception> Created fill(Contents<E> contents) throws E {
    TableRows.Appended appended =
        rows.apply(new Publishing())
            .write(
                Operation.CREATE,
                staged.leftOver() ? Removal.EVERYTHING : Removal.NOTHING,
                writer -> {
                  contents.writeTo(writer);
                  // That may have taken long, and the folder must still be this table's.
                  staging.check(table.name(), table.id());
                });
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

    /** The table's creation is what is logged. */
    @Override
    public void report(Name name, UUID id) {}
  }
}
