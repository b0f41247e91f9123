package dev.tarn.formats.delta;

import dev.tarn.api.error.TarnException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.rows.Selection;
import dev.tarn.api.type.Column;
import dev.tarn.formats.parquet.ParquetFile;
import dev.tarn.formats.parquet.ParquetRowReader;
import dev.tarn.formats.rows.Failures;
import dev.tarn.formats.rows.FileByFileReader;
import dev.tarn.formats.rows.RowSource;
import io.delta.kernel.Snapshot;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.deletionvectors.DeletionVectorUtils;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a snapshot, one data file at a time. Kernel says which files are live, but does not
 * read them: it takes the fields of a struct in a map by position, which is wrong once they have
 * changed, and parses partition values in the zone and calendar of {@code java.sql}.
 */
final class DeltaScan {
  private final DeltaLog log;
  private final List<Column> columns;
  private final List<Column> physical;
  private final Partitioning partitioning;
  private final ParquetRowReader.Match match;

  private DeltaScan(DeltaLog log, Snapshot snapshot, Selection selection) {
    String schema = snapshot.getMetadata().getSchemaString();
    ColumnMapping mapping = ColumnMapping.of(snapshot.getTableProperties());
    List<Column> all = SchemaReader.logical(schema);
    List<Integer> selected = selection.positionsAmong(all);
    this.log = log;
    this.columns = selected.stream().map(all::get).toList();
    this.physical = selected.stream().map(SchemaReader.physical(schema, mapping)::get).toList();
    this.partitioning = Partitioning.of(all, snapshot.getPartitionColumnNames()).among(selected);
    this.match =
        mapping == ColumnMapping.ID ? ParquetRowReader.Match.BY_ID : ParquetRowReader.Match.BY_NAME;
  }

  static RowReader read(String attempt, DeltaLog log, Selection selection) throws IOException {
    Long version = selection.version();
    Snapshot snapshot = version == null ? log.latest() : log.at(version);
    DeltaScan scan = new DeltaScan(log, snapshot, selection);
    return new FileByFileReader<>(
        attempt,
        scan.columns,
        LiveFile.oldestFirst(snapshot, log.engine()),
        file -> scan.new OpenFile(file));
  }

  private static TarnException unreadable(ParquetFile path, Exception cause) {
    return Failures.unreadable("data file " + path.location().display(), path.isGone(), cause);
  }

  /** A data file, joined with what the log says of it. */
  private final class OpenFile implements RowSource {
    private final ParquetFile path;
    private final @Nullable Object[] partitionValues = new Object[columns.size()];
    private final LongPredicate deleted;
    private final ParquetRowReader rows;
    private long position;

    OpenFile(LiveFile logged) {
      path = new ParquetFile(log.folder().storage(), log.locate(logged.status().getPath()));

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

    @Override
    public @Nullable Row read() {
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
