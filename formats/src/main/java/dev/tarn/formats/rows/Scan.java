package dev.tarn.formats.rows;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.rows.Selection;
import dev.tarn.api.type.Column;
import dev.tarn.formats.parquet.Footers;
import dev.tarn.formats.parquet.ParquetFile;
import dev.tarn.formats.table.Failures;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.Split;
import dev.tarn.formats.table.TableFile;
import dev.tarn.formats.table.TableVersion;
import dev.tarn.formats.values.RowCheck;
import dev.tarn.formats.values.RowSource;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.util.List;
import org.apache.parquet.hadoop.metadata.BlockMetaData;

/**
 * A planned read: some columns of some files.
 *
 * @param attempt as for {@link Failures#of}
 * @param positions where the columns are among those of their version
 */
public record Scan(
    String attempt,
    Storage storage,
    List<Column> columns,
    List<Integer> positions,
    List<Split> splits) {
  /**
   * Plans the read of those splits of a version that may hold a row which passes a filter.
   *
   * @throws UnsupportedException if a column has values that a row cannot hold
   */
  public static Scan of(
      String attempt, Storage storage, TableVersion version, Selection selection, Filter filter)
      throws IOException {
    List<Column> columns = selection.columnsAmong(version.columns());
    RowCheck.requireRepresentable(columns);
    return new Scan(
        attempt,
        storage,
        columns,
        selection.positionsAmong(version.columns()),
        version.splits(filter));
  }

  /** The same read of only one of its splits. */
  public Scan only(Split split) {
    return only(List.of(split));
  }

  /** The same read of only some of its splits. */
  public Scan only(List<Split> some) {
    return new Scan(attempt, storage, columns, positions, some);
  }

  /** The read of as few of its first splits as are sure to have this many rows. */
  public Scan first(long rows) {
    long known = 0;
    int count = 0;
    for (; count < splits.size() && known < rows; count++) {
      if (splits.get(count) instanceof Split.Parquet split && split.file().deletes() == null) {
        ParquetFile file = new ParquetFile(storage, split.file().location());
        known +=
            Failures.explain(attempt, () -> Footers.of(file)).getBlocks().stream()
                .mapToLong(BlockMetaData::getRowCount)
                .sum();
      }
    }
    return only(splits.subList(0, count));
  }

  /** Reads one split at a time. */
  public RowReader rows() {
    return new SplitReader(this);
  }

  /** The size of all its files. */
  public long bytes() {
    return splits.stream()
        .flatMap(split -> split.files().stream())
        .mapToLong(TableFile::size)
        .sum();
  }

  RowSource open(Split split) throws IOException {
    return split instanceof Split.Parquet file
        ? new ParquetSplitRows(storage, file, positions)
        : ((Split.Decoded) split).decoder().open(positions);
  }
}
