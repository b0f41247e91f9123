package dev.tarn.formats.rows;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.TarnException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.type.Column;
import dev.tarn.formats.table.Failures;
import dev.tarn.formats.table.Split;
import dev.tarn.formats.values.RowSource;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The rows of a scan, of whose splits one at a time is open. */
final class SplitReader implements RowReader {
  private static final Logger LOG = LoggerFactory.getLogger(SplitReader.class);

  private final Scan scan;
  private final Iterator<Split> splits;
  private @Nullable RowSource file;
  private @Nullable Row next;
  private @Nullable TarnException failure;
  private boolean closed;

  SplitReader(Scan scan) {
    this.scan = scan;
    this.splits = scan.splits().iterator();
  }

  @Override
  public List<Column> columns() {
    return scan.columns();
  }

  @Override
  public boolean hasNext() {
    if (next == null && !closed) {
      try {
        next = advance();
      } catch (IOException | RuntimeException e) {
        failure = Failures.of(scan.attempt(), e);
      }
      if (next == null) {
        close();
      }
    }
    // Again on every call, so that a read that failed never looks like one that ended.
    if (failure != null) {
      throw failure;
    }
    return next != null;
  }

  @Override
  public Row next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    Row row = requireNonNull(next);
    next = null;
    return row;
  }

  @Override
  public void close() {
    closed = true;
    next = null;
    closeFile();
  }

  private @Nullable Row advance() throws IOException {
    while (true) {
      Row row = file == null ? null : file.read();
      if (row != null) {
        return row;
      }
      closeFile();
      if (!splits.hasNext()) {
        return null;
      }
      file = scan.open(splits.next());
    }
  }

  private void closeFile() {
    RowSource open = file;
    file = null;
    try {
      if (open != null) {
        open.close();
      }
    } catch (IOException | RuntimeException e) {
      LOG.debug("Could not close a file that was only read", e);
    }
  }
}
