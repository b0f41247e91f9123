package dev.tarn.formats.paimon;

import dev.tarn.api.rows.Row;
import dev.tarn.formats.values.RowSource;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.disk.FileIOChannel;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.disk.IOManagerImpl;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.table.source.Split;
import org.apache.paimon.utils.CloseableIterator;
import org.apache.paimon.utils.IOUtils;
import org.jspecify.annotations.Nullable;

/** Reads a split with Paimon's own reader, which merges the rows of each primary key. */
final class SplitRows implements RowSource {
  private final Function<InternalRow, Row> decoder;
  private final IOManager spills = spills();
  private final CloseableIterator<InternalRow> rows;

  SplitRows(FileStoreTable table, Split split, List<Integer> positions) throws IOException {
    ReadBuilder read =
        table
            .newReadBuilder()
            .withProjection(positions.stream().mapToInt(Integer::intValue).toArray());
    this.decoder = PaimonValues.decoder(read.readType());
    this.rows = read.newRead().withIOManager(spills).createReader(split).toCloseableIterator();
  }

  /** Where sorts go that do not fit the memory. No folder is made until one does. */
  static IOManager spills() {
    return new IOManagerImpl(System.getProperty("java.io.tmpdir")) {
      /** Paimon would begin a file's name with a partition's value, which may have a slash. */
      @Override
      public FileIOChannel.ID createChannel(String prefix) {
        return createChannel();
      }
    };
  }

  @Override
  public @Nullable Row read() {
    return rows.hasNext() ? decoder.apply(rows.next()) : null;
  }

  @Override
  public void close() {
    IOUtils.closeAllQuietly(List.of(rows, spills));
  }
}
