package dev.tarn.formats.rows;

import dev.tarn.api.error.TarnException;
import dev.tarn.api.rows.Row;
import dev.tarn.formats.parquet.ParquetFile;
import dev.tarn.formats.parquet.ParquetRowReader;
import dev.tarn.formats.table.Failures;
import dev.tarn.formats.table.RowIds;
import dev.tarn.formats.table.Split;
import dev.tarn.formats.table.TableFile;
import dev.tarn.formats.values.RowSource;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of a Parquet file, joined with its constants and without those that are deleted. */
final class ParquetSplitRows implements RowSource {
  private final ParquetFile file;
  private final @Nullable Object[] constants;
  private final int[] read;
  private final long[] deleted;
  private final @Nullable RowIds rowIds;
  private final ParquetRowReader rows;
  private int nextDeleted;
  private long position;

  ParquetSplitRows(Storage storage, Split.Parquet split, List<Integer> positions)
      throws IOException {
    TableFile.Deletes deletes = split.file().deletes();
    file = new ParquetFile(storage, split.file().location());
    rowIds = split.rowIds();
    constants = positions.stream().map(split.constants()::get).toArray();
    read =
        IntStream.range(0, positions.size())
            .filter(i -> !split.constants().containsKey(positions.get(i)))
            .toArray();
    deleted = deletes == null ? new long[0] : deletes.positions().read();
    try {
      rows =
          ParquetRowReader.open(
              file,
              IntStream.of(read).mapToObj(i -> split.stored().get(positions.get(i))).toList(),
              split.match());
    } catch (IOException | RuntimeException e) {
      throw unreadable(e);
    }
  }

  @Override
  public @Nullable Row read() {
    try {
      Row row = rows.read();
      while (row != null && nextDeleted < deleted.length && deleted[nextDeleted] == position) {
        nextDeleted++;
        position++;
        row = rows.read();
      }
      if (row == null) {
        return null;
      }
      Row whole = read.length == constants.length ? row : withConstants(row);
      position++;
      return rowIds == null ? whole : rowIds.complete(whole, position - 1);
    } catch (IOException | RuntimeException e) {
      throw unreadable(e);
    }
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }

  private Row withConstants(Row stored) {
    @Nullable Object[] values = new Object[constants.length];
    Arrays.setAll(values, i -> constants[i] instanceof byte[] bytes ? bytes.clone() : constants[i]);
    for (int i = 0; i < read.length; i++) {
      values[read[i]] = stored.get(i);
    }
    return Row.of(values);
  }

  private TarnException unreadable(Exception cause) {
    return Failures.unreadable("data file " + file.location().display(), file.isGone(), cause);
  }
}
