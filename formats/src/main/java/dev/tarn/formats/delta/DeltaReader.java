package dev.tarn.formats.delta;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.type.Column;
import dev.tarn.formats.parquet.ParquetRowReader;
import dev.tarn.formats.rows.RowCheck;
import io.delta.kernel.Snapshot;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.deletionvectors.DeletionVectorUtils;
import io.delta.kernel.internal.util.Utils;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a snapshot, one data file at a time. Kernel says which files are live, but does not
 * read them: it takes the fields of a struct in a map by position, which is wrong once they have
 * changed, and parses partition values in the zone and calendar of {@code java.sql}.
 */
final class DeltaReader implements RowReader {
  private final String attempt;
  private final DeltaLog log;
  private final List<Column> columns;
  private final List<Column> physical;
  private final Partitioning partitioning;
  private final ParquetRowReader.Match match;
  private final Iterator<LiveFile> files;
  private @Nullable OpenFile file;
  private @Nullable Row next;
  private @Nullable TarnException failure;
  private boolean closed;

  DeltaReader(String attempt, DeltaLog log, Snapshot snapshot) throws IOException {
    String schema = snapshot.getMetadata().getSchemaString();
    ColumnMapping mapping = ColumnMapping.of(snapshot.getTableProperties());
    this.attempt = attempt;
    this.log = log;
    this.columns = SchemaReader.logical(schema);
    RowCheck.requireRepresentable(columns);
    this.physical = SchemaReader.physical(schema, mapping);
    this.partitioning = Partitioning.of(columns, snapshot.getPartitionColumnNames());
    this.match =
        mapping == ColumnMapping.ID ? ParquetRowReader.Match.BY_ID : ParquetRowReader.Match.BY_NAME;
    this.files = LiveFile.oldestFirst(snapshot, log.engine()).iterator();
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
    if (!closed) {
      closed = true;
      next = null;
      Utils.closeCloseablesSilently(file);
      file = null;
    }
  }

  private @Nullable Row advance() throws IOException {
    while (true) {
      if (file != null) {
        Row row = file.read();
        if (row != null) {
          return row;
        }
        file.close();
        file = null;
      }
      if (!files.hasNext()) {
        return null;
      }
      file = new OpenFile(files.next());
    }
  }

  private static StorageException unreadable(Path path, Exception cause) {
    return new StorageException(
        Files.notExists(path)
            ? "its data file %s is gone, perhaps vacuumed".formatted(path)
            : "its data file %s is unreadable: %s".formatted(path, Failures.reason(cause)),
        cause);
  }

  /** A data file, joined with what the log says of it. */
  private final class OpenFile implements Closeable {
    private final Path path;
    private final @Nullable Object[] partitionValues = new Object[columns.size()];
    private final LongPredicate deleted;
    private final ParquetRowReader rows;
    private long position;

    OpenFile(LiveFile logged) {
      path = LocalFileIO.path(logged.status().getPath());

      Map<String, String> texts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      texts.putAll(logged.partitionValues());
      for (int i : partitioning.partitionPositions()) {
        partitionValues[i] =
            PartitionValues.parse(columns.get(i), texts.get(physical.get(i).name()));
      }

      DeletionVectorDescriptor vector = logged.deletionVector();
      deleted =
          vector == null
              ? row -> false
              : DeletionVectorUtils.loadNewDvAndBitmap(log.engine(), log.url(), vector)._2
                  ::contains;

      try {
        rows = ParquetRowReader.open(path, partitioning.data(physical), match);
      } catch (IOException | RuntimeException e) {
        throw unreadable(path, e);
      }
    }

    @Nullable Row read() {
      try {
        Row data = rows.read();
        while (data != null && deleted.test(position++)) {
          data = rows.read();
        }
        return data == null || data.size() == columns.size() ? data : withPartitions(data);
      } catch (IOException | RuntimeException e) {
        throw unreadable(path, e);
      }
    }

    private Row withPartitions(Row data) {
      @Nullable Object[] values = new Object[columns.size()];
      for (int i : partitioning.partitionPositions()) {
        values[i] = partitionValues[i] instanceof byte[] bytes ? bytes.clone() : partitionValues[i];
      }
      for (int i = 0; i < data.size(); i++) {
        values[partitioning.dataPositions().get(i)] = data.get(i);
      }
      return Row.of(values);
    }

    @Override
    public void close() throws IOException {
      rows.close();
    }
  }
}
