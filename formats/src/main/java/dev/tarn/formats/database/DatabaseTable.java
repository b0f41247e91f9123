package dev.tarn.formats.database;

import dev.tarn.api.ObjectRef;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.AsOf;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.spi.Condition;
import dev.tarn.api.spi.SourceReads;
import dev.tarn.api.spi.VersionSize;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.view.ViewInfo;
import dev.tarn.formats.table.Conditions;
import dev.tarn.formats.table.Evolution;
import dev.tarn.formats.table.FileTable;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.Removal;
import dev.tarn.formats.table.Restore;
import dev.tarn.formats.table.Split;
import dev.tarn.formats.table.TableFile;
import dev.tarn.formats.table.TableVersion;
import dev.tarn.formats.table.TableWrite;
import dev.tarn.formats.values.RowSource;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A database's table or view. It has no files, and its one split is a query. */
public record DatabaseTable(SourceReads catalog, ObjectRef relation) implements FileTable {
  /** Whether a table's format, or a view's dialect, is a database's. */
  public static boolean isFor(String format) {
    return format.equals("postgresql") || format.equals("mysql");
  }

  /** A view that its database runs, described as a table. */
  public static TableInfo asTable(ViewInfo view) {
    TableDefinition columns =
        TableDefinition.of(TableDefinition.SOURCE_FORMAT, view.query().columns());
    return new TableInfo(view.id(), view.name(), columns, false, view.audit());
  }

  /** The same split, which if it is a query fails soon after it has become unwanted. */
  public static Split until(BooleanSupplier unwanted, Split split) {
    return split instanceof Split.Decoded decoded && decoded.decoder() instanceof Query query
        ? new Split.Decoded(
            List.of(), new Query(query.table(), query.columns(), query.condition(), unwanted))
        : split;
  }

  @Override
  public List<VersionSize> history() {
    return List.of();
  }

  @Override
  public TableVersion version(@Nullable AsOf asOf) {
    if (asOf != null) {
      throw noVersions();
    }
    return new Current(this, catalog.columns(relation));
  }

  @Override
  public TableWrite begin(Removal removal, Evolution evolution) {
    throw new UnsupportedException("Tarn only reads the rows of a database. Change them there");
  }

  @Override
  public Restore restore(AsOf asOf) {
    throw noVersions();
  }

  private static InvalidArgumentException noVersions() {
    return new InvalidArgumentException("it is in a database, and has no versions");
  }

  private record Current(DatabaseTable table, List<Column> columns) implements TableVersion {
    @Override
    public List<TableFile> files(Filter filter) {
      return List.of();
    }

    @Override
    public List<Split> splits(Filter filter) {
      return List.of(
          new Split.Decoded(
              List.of(), new Query(table, columns, Conditions.of(filter, columns), () -> false)));
    }

    @Override
    public OptionalLong fileCount() {
      return OptionalLong.empty();
    }
  }

  private record Query(
      DatabaseTable table, List<Column> columns, Condition condition, BooleanSupplier unwanted)
      implements Split.Decoder {
    @Override
    public RowSource open(List<Integer> positions) {
      RowReader rows = table.catalog().read(table.relation(), request(positions));
      Watch watch = Watch.start(unwanted, rows::close);
      return new RowSource() {
        @Override
        public @Nullable Row read() {
          Row row = rows.hasNext() ? rows.next() : null;
          // Rows that were closed may look as if they had ended.
          if (row == null && unwanted.getAsBoolean()) {
            throw new UnavailableException(
                "The read of the %s was stopped.".formatted(table.relation()));
          }
          return row;
        }

        @Override
        public void close() {
          watch.close();
          rows.close();
        }
      };
    }

    @Override
    public String describe(List<Integer> positions) {
      return table.catalog().explain(table.relation(), request(positions));
    }

    private SourceReads.Request request(List<Integer> positions) {
      return new SourceReads.Request(positions.stream().map(columns::get).toList(), condition);
    }
  }
}
