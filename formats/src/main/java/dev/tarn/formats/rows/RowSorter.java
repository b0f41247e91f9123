package dev.tarn.formats.rows;

import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.formats.parquet.FieldMatch;
import dev.tarn.formats.parquet.ParquetFile;
import dev.tarn.formats.parquet.ParquetRowReader;
import dev.tarn.formats.parquet.ParquetRowWriter;
import dev.tarn.formats.table.RowSink;
import dev.tarn.formats.values.HeldRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sorts rows in bounded memory. What does not fit goes to temporary files in sorted runs, which are
 * merged at the end.
 */
final class RowSorter implements RowSink, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RowSorter.class);

  /** A merge holds a row group of each of its runs. */
  private static final int MERGED_AT_ONCE = 16;

  private final List<Column> columns;
  private final Comparator<Row> order;
  private final WriteLimits limits;
  private final List<Row> held = new ArrayList<>();
  private final List<Path> runs = new ArrayList<>();
  private long heldBytes;

  RowSorter(List<Column> columns, Comparator<Row> order, WriteLimits limits) {
    this.columns = columns;
    this.order = order;
    this.limits = limits;
  }

  @Override
  public void add(Row row) throws IOException {
    held.add(HeldRows.detached(row));
    heldBytes += HeldRows.bytes(row);
    if (heldBytes > limits.memoryBytes()) {
      spill();
    }
  }

  /** Gives every row that was added, in order. */
  void drainTo(RowSink sink) throws IOException {
    if (runs.isEmpty()) {
      drainHeld(sink);
      return;
    }
    spill();
    while (runs.size() > MERGED_AT_ONCE) {
      try (ParquetRowWriter longer = newRun()) {
        merge(MERGED_AT_ONCE, longer::write);
      }
    }
    merge(runs.size(), sink);
  }

  @Override
  public void close() {
    delete(runs);
  }

  private static void delete(List<Path> runs) {
    for (Path run : runs) {
      try {
        Files.deleteIfExists(run);
        Files.delete(run.getParent());
      } catch (IOException e) {
        LOG.warn("Could not delete the temporary file {}", run, e);
      }
    }
    runs.clear();
  }

  private void spill() throws IOException {
    try (ParquetRowWriter run = newRun()) {
      drainHeld(run::write);
    }
  }

  private void drainHeld(RowSink sink) throws IOException {
    held.sort(order);
    for (Row row : held) {
      sink.add(row);
    }
    held.clear();
    heldBytes = 0;
  }

  private ParquetRowWriter newRun() throws IOException {
    Path run = Files.createTempDirectory("tarn-sort-").resolve("run.parquet");
    runs.add(run);
    return ParquetRowWriter.temporary(run, columns, limits.memoryBytes() / MERGED_AT_ONCE);
  }

  /** A run, and the first of its rows that is still to be given. */
  private record Head(Row row, ParquetRowReader rest) {}

  /** Merges the oldest runs, and deletes them. */
  private void merge(int count, RowSink sink) throws IOException {
    List<Path> merged = runs.subList(0, count);
    List<ParquetRowReader> readers = new ArrayList<>();
    PriorityQueue<Head> heads = new PriorityQueue<>(Comparator.comparing(Head::row, order));
    try {
      for (Path run : merged) {
        ParquetRowReader reader =
            ParquetRowReader.open(ParquetFile.local(run), columns, FieldMatch.BY_NAME);
        readers.add(reader);
        advance(reader, heads);
      }
      for (Head head = heads.poll(); head != null; head = heads.poll()) {
        sink.add(head.row());
        advance(head.rest(), heads);
      }
    } finally {
      for (ParquetRowReader reader : readers) {
        reader.close();
      }
    }
    delete(merged);
  }

  private static void advance(ParquetRowReader run, PriorityQueue<Head> heads) throws IOException {
    Row row = run.read();
    if (row != null) {
      heads.add(new Head(row, run));
    }
  }
}
