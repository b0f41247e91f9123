package dev.tarn.formats.rows;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.type.Column;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The rows of several files, of which one at a time is open. */
public final class FileByFileReader<F> implements RowReader {
  private static final Logger LOG = LoggerFactory.getLogger(FileByFileReader.class);

  private final String attempt;
  private final List<Column> columns;
  private final Iterator<F> files;
  private final Opener<F> opener;
  private @Nullable RowSource file;
  private @Nullable Row next;
  private @Nullable TarnException failure;
  private boolean closed;

  /** Opens a file when its turn comes. */
  public interface Opener<F> {
    RowSource open(F file) throws IOException;
  }

  /**
   * Opens no file yet.
   *
   * @param attempt as for {@link Failures#of}
   * @throws UnsupportedException if a column has values that a row cannot hold
   */
  public FileByFileReader(String attempt, List<Column> columns, List<F> files, Opener<F> opener) {
    RowCheck.requireRepresentable(columns);
    this.attempt = attempt;
    this.columns = columns;
    this.files = files.iterator();
    this.opener = opener;
  }

  /** A reader of no rows. */
  public static RowReader empty(List<Column> columns) {
    return new FileByFileReader<RowSource>("read", columns, List.of(), file -> file);
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public boolean hasNext() {
    if (next == null && !closed) {
      try {
        next = advance();
      } catch (IOException | RuntimeException e) {
        failure = Failures.of(attempt, e);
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
      if (!files.hasNext()) {
        return null;
      }
      file = opener.open(files.next());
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
