package dev.tarn.formats.delta;

import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.formats.delta.kernel.DeletionVector;
import dev.tarn.formats.delta.kernel.LiveFile;
import dev.tarn.formats.delta.kernel.LoggedMetadata;
import dev.tarn.formats.mirror.ForeignFiles;
import dev.tarn.formats.parquet.FieldMatch;
import dev.tarn.formats.table.FileStatistics;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.Split;
import dev.tarn.formats.table.TableFile;
import dev.tarn.formats.table.TableVersion;
import io.delta.kernel.Snapshot;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot's files. Kernel says which are live, but does not read or prune them: it takes the
 * fields of a struct in a map by position, which is wrong once they have changed, and parses
 * partition values in the zone and calendar of {@code java.sql}.
 */
final class DeltaVersion implements TableVersion {
  private final DeltaLog log;
  private final Snapshot snapshot;
  private final boolean confined;
  private final List<Column> columns;
  private final List<Column> stored;
  private final List<Integer> partitions;
  private final FieldMatch match;
  private final boolean widened;
  private volatile @Nullable Integer fileCount;

  /** If it is {@code confined}, deletion vectors outside the table's folder are refused. */
  DeltaVersion(DeltaLog log, Snapshot snapshot, boolean confined) {
    String schema = LoggedMetadata.of(snapshot).schema();
    ColumnMapping mapping = ColumnMapping.of(snapshot.getTableProperties());
    this.log = log;
    this.snapshot = snapshot;
    this.confined = confined;
    this.widened = schema.contains("delta.typeChanges");
    this.columns = SchemaReader.logical(schema);
    this.stored = SchemaReader.physical(schema, mapping);
    this.partitions =
        Partitioning.of(columns, snapshot.getPartitionColumnNames()).partitionPositions();
    this.match = mapping == ColumnMapping.ID ? FieldMatch.BY_ID_OR_NAME : FieldMatch.BY_NAME;
  }

  @Override
  public long number() {
    return snapshot.getVersion();
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  /** The same columns, as data files name them. */
  List<Column> stored() {
    return stored;
  }

  List<String> partitionColumns() {
    return partitions.stream().map(i -> columns.get(i).name()).toList();
  }

  @Override
  public List<TableFile> files(Filter filter) throws IOException {
    return files(filter, true);
  }

  @Override
  public List<Split> splits(Filter filter) throws IOException {
    return files(filter, !filter.equals(Filter.ALL)).stream().<Split>map(this::split).toList();
  }

  Split.Parquet split(TableFile file) {
    return new Split.Parquet(file, stored, match, constants(file.partition()));
  }

  List<TableFile> files(Filter filter, boolean withStatistics) throws IOException {
    Filter fitted = Filter.fitted(filter, columns);
    List<LiveFile> live = LiveFile.oldestFirst(snapshot, log.engine(), withStatistics);
    fileCount = live.size();
    // By partition first, since statistics take long to parse.
    return live.stream()
        .filter(
            logged ->
                fitted.equals(Filter.ALL)
                    || fitted.mayMatch(
                        FileStatistics.ofConstants(columns, constants(partition(logged)))))
        .map(this::file)
        .filter(file -> fitted.mayMatch(file.statistics()))
        .toList();
  }

  @Override
  public OptionalLong fileCount() throws IOException {
    Integer known = fileCount;
    return OptionalLong.of(
        known == null ? LiveFile.oldestFirst(snapshot, log.engine(), false).size() : known);
  }

  /** The values of a file's partition as the log spells them. */
  Row spelledPartition(LiveFile logged) {
    Map<String, @Nullable String> texts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    texts.putAll(logged.partitionValues());
    return Row.of(partitions.stream().map(i -> texts.get(stored.get(i).name())).toArray());
  }

  private Row partition(LiveFile logged) {
    Row texts = spelledPartition(logged);
    return Row.of(
        IntStream.range(0, texts.size())
            .mapToObj(
                i -> PartitionValues.parse(columns.get(partitions.get(i)), (String) texts.get(i)))
            .toArray());
  }

  TableFile file(LiveFile logged) {
    return file(logged, this::statistics);
  }

  /** The same without bounds, which take long to parse and much memory. */
  TableFile counted(LiveFile logged) {
    return file(logged, json -> LoggedStatistics.parse(json, List.of(), List.of()));
  }

  private TableFile file(LiveFile logged, Function<String, FileStatistics> statistics) {
    Row partition = partition(logged);
    String json = logged.statistics();
    DeletionVector vector = logged.deletionVector();
    return new TableFile(
        log.folder().dataFile(logged.path()),
        logged.size(),
        partition,
        (json == null ? FileStatistics.UNKNOWN : statistics.apply(json))
            .with(columns, constants(partition)),
        vector == null || vector.cardinality() == 0
            ? null
            : new TableFile.Deletes(vector.id(), () -> positions(vector)));
  }

  /**
   * A FLOAT's bound may be logged in its fewest digits, and is then no bound once it is a DOUBLE.
   */
  private FileStatistics statistics(String json) {
    FileStatistics logged = LoggedStatistics.parse(json, columns, stored);
    if (!widened) {
      return logged;
    }
    Map<List<String>, FileStatistics.Values> values = new HashMap<>(logged.columns());
    values.replaceAll(
        (path, known) ->
            known.lower() instanceof Double || known.upper() instanceof Double
                ? new FileStatistics.Values(null, null, known.nulls())
                : known);
    return new FileStatistics(logged.rows(), values);
  }

  private Map<Integer, @Nullable Object> constants(Row partition) {
    Map<Integer, @Nullable Object> constants = new HashMap<>();
    for (int i = 0; i < partitions.size(); i++) {
      constants.put(partitions.get(i), partition.get(i));
    }
    return constants;
  }

  private long[] positions(DeletionVector vector) {
    if (confined) {
      vector
          .url(log.url())
          .ifPresent(url -> ForeignFiles.requireWithin(log.folder().table(), log.locate(url)));
    }
    return vector.read(log.engine(), log.url());
  }
}
