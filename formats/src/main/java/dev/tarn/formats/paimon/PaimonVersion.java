package dev.tarn.formats.paimon;

import static java.util.stream.Collectors.toSet;

import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.formats.parquet.FieldMatch;
import dev.tarn.formats.table.FileStatistics;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.Split;
import dev.tarn.formats.table.TableFile;
import dev.tarn.formats.table.TableVersion;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.deletionvectors.DeletionVector;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.DeletionFile;
import org.apache.paimon.table.source.snapshot.TimeTravelUtil;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot's files. Paimon's own plan says which count, and which must be merged to give their
 * rows.
 */
final class PaimonVersion implements TableVersion {
  /** With any of these, a row is put together from several files or branches. */
  private static final List<String> ASSEMBLING =
      List.of(
          "data-evolution.enabled",
          "chain-table.enabled",
          "scan.fallback-branch",
          "scan.primary-branch");

  private final TableFolder folder;
  private final TableSchema schema;
  private final FileStoreTable table;
  private final long number;
  private final boolean isEmpty;
  private final List<Column> columns;
  private final Function<InternalRow, Row> partitions;
  private final Map<Long, Boolean> sameFields = new HashMap<>();

  /** With no snapshot, it has only what another branch gives it. */
  PaimonVersion(TableFolder folder, TableSchema schema, @Nullable Long snapshot) {
    this(
        folder,
        schema,
        snapshot == null ? NONE : snapshot,
        snapshot == null
            ? Map.of()
            : Map.of(CoreOptions.SCAN_SNAPSHOT_ID.key(), snapshot.toString()));
  }

  private PaimonVersion(
      TableFolder folder, TableSchema schema, long number, Map<String, String> travel) {
    Map<String, String> options = new HashMap<>(schema.options());
    options
        .keySet()
        .removeIf(
            key ->
                key.matches(
                    "scan\\.(mode|snapshot-id|tag-name|timestamp.*|version|watermark)|incremental-.*"));
    FileStoreTable latest = folder.table(schema, options);
    this.folder = folder;
    this.schema = schema;
    this.number = number;
    this.table = travel.isEmpty() ? latest : latest.copyWithoutTimeTravel(travel);
    this.isEmpty = number == NONE && assembling(schema).isEmpty();
    this.columns = PaimonSchemas.describe(schema.toSchema(), folder.location()).columns();
    this.partitions = PaimonValues.decoder(schema.logicalPartitionType());
  }

  static PaimonVersion latest(TableFolder folder) {
    Long snapshot = folder.snapshots().latestSnapshotId();
    TableSchema schema = folder.schema();
    // A snapshot's number would hold another branch to that moment too.
    return snapshot != null && assembling(schema).isPresent()
        ? new PaimonVersion(folder, schema, snapshot, Map.of())
        : new PaimonVersion(folder, schema, snapshot);
  }

  /** A tag keeps its snapshot even when that has expired. */
  static PaimonVersion tagged(TableFolder folder, String tag) {
    Snapshot snapshot = folder.tags().getOrThrow(tag);
    return new PaimonVersion(
        folder,
        folder.schemas().schema(snapshot.schemaId()),
        snapshot.id(),
        Map.of(CoreOptions.SCAN_TAG_NAME.key(), tag));
  }

  /** An option by which a table's files are not its rows. */
  static Optional<String> assembling(TableSchema schema) {
    return ASSEMBLING.stream()
        .filter(option -> !schema.options().getOrDefault(option, "false").equalsIgnoreCase("false"))
        .findFirst();
  }

  FileStoreTable table() {
    return table;
  }

  @Override
  public long number() {
    return number;
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public List<TableFile> files(Filter filter) {
    ManifestStatistics statistics = new ManifestStatistics(folder, schema);
    return plan(filter).stream().flatMap(split -> files(split, statistics::read).stream()).toList();
  }

  @Override
  public List<Split> splits(Filter filter) {
    List<Split> splits = new ArrayList<>();
    for (var planned : plan(filter).stream().flatMap(this::apart).toList()) {
      List<TableFile> files = files(planned, file -> FileStatistics.UNKNOWN);
      if (planned instanceof DataSplit split && isPlainParquet(split)) {
        files.forEach(
            file -> splits.add(new Split.Parquet(file, columns, FieldMatch.BY_NAME, Map.of())));
      } else {
        splits.add(new Split.Decoded(files, positions -> new SplitRows(table, planned, positions)));
      }
    }
    return splits;
  }

  @Override
  public OptionalLong fileCount() throws IOException {
    Long snapshot = table.coreOptions().scanSnapshotId();
    if (snapshot == null || assembling(schema).isPresent()) {
      return TableVersion.super.fileCount();
    }
    return OptionalLong.of(
        table
            .store()
            .manifestListFactory()
            .create()
            .readDataManifests(TimeTravelUtil.tryTravelOrLatest(table))
            .stream()
            .mapToLong(manifest -> manifest.numAddedFiles() - manifest.numDeletedFiles())
            .sum());
  }

  List<org.apache.paimon.table.source.Split> plan(Filter filter) {
    Filter fitted = Filter.fitted(filter, columns);
    if (isEmpty) {
      return List.of();
    }
    if (fitted.equals(Filter.ALL)) {
      return table.newReadBuilder().newScan().plan().splits();
    }
    List<org.apache.paimon.table.source.Split> pruned =
        table
            .newReadBuilder()
            .withFilter(fitted.translate(new PaimonFilters(schema.logicalRowType())))
            .newScan()
            .plan()
            .splits()
            .stream()
            .filter(
                split -> !(split instanceof DataSplit data) || mayMatch(data.partition(), fitted))
            .toList();
    return pruned.isEmpty() || schema.primaryKeys().isEmpty() || assembling(schema).isPresent()
        ? pruned
        : whole(pruned.stream().map(DataSplit.class::cast).toList());
  }

  /** Paimon is not told of floating numbers, since its bounds of them depend on the file format. */
  private boolean mayMatch(BinaryRow partition, Filter filter) {
    Row values = partitions.apply(partition);
    Map<Integer, @Nullable Object> constants = new HashMap<>();
    for (int i = 0; i < values.size(); i++) {
      if (values.get(i) instanceof Float || values.get(i) instanceof Double) {
        constants.put(schema.fieldNames().indexOf(schema.partitionKeys().get(i)), values.get(i));
      }
    }
    return constants.isEmpty() || filter.mayMatch(FileStatistics.ofConstants(columns, constants));
  }

  /**
   * Paimon leaves out the files whose keys fail a filter. Without them a split gives old rows for
   * those keys, which a rewrite would make the current ones.
   */
  private List<org.apache.paimon.table.source.Split> whole(List<DataSplit> pruned) {
    Set<String> wanted = pruned.stream().flatMap(PaimonVersion::names).collect(toSet());
    return table
        .newScan()
        .withPartitionFilter(pruned.stream().map(DataSplit::partition).distinct().toList())
        .plan()
        .splits()
        .stream()
        .filter(split -> names((DataSplit) split).anyMatch(wanted::contains))
        .toList();
  }

  private static Stream<String> names(DataSplit split) {
    return split.dataFiles().stream().map(DataFileMeta::fileName);
  }

  /** Paimon packs unrelated files into one split, all of which a change would then write anew. */
  private Stream<org.apache.paimon.table.source.Split> apart(
      org.apache.paimon.table.source.Split planned) {
    if (planned instanceof DataSplit split
        && schema.primaryKeys().isEmpty()
        && assembling(schema).isEmpty()
        && !isPlainParquet(split)) {
      return split.dataFiles().stream()
          .flatMap(file -> split.filterDataFile(file::equals).stream());
    }
    return Stream.of(planned);
  }

  /** Whether each file's rows are the table's, with no merging. */
  boolean isMerged(DataSplit split) {
    return schema.primaryKeys().isEmpty() || split.rawConvertible();
  }

  private boolean isPlainParquet(DataSplit split) {
    return isMerged(split)
        && assembling(schema).isEmpty()
        && AddedFiles.areStoredPlainly(columns)
        && split.dataFiles().stream()
            .allMatch(
                file -> file.fileFormat().equals("parquet") && hasSameFields(file.schemaId()));
  }

  private boolean hasSameFields(long schemaId) {
    return sameFields.computeIfAbsent(
        schemaId,
        id -> id == schema.id() || folder.schemas().schema(id).fields().equals(schema.fields()));
  }

  private List<TableFile> files(
      org.apache.paimon.table.source.Split planned,
      Function<DataFileMeta, FileStatistics> statistics) {
    if (!(planned instanceof DataSplit split)) {
      return List.of();
    }
    return IntStream.range(0, split.dataFiles().size())
        .mapToObj(
            i -> {
              DataFileMeta file = split.dataFiles().get(i);
              return file(
                  split.partition(),
                  split.bucketPath(),
                  file,
                  statistics.apply(file),
                  vector(split, i));
            })
        .toList();
  }

  static @Nullable DeletionFile vector(DataSplit split, int file) {
    return split
        .deletionFiles()
        .map(vectors -> vectors.get(file))
        .filter(vector -> !Objects.equals(vector.cardinality(), 0L))
        .orElse(null);
  }

  TableFile file(
      BinaryRow partition,
      String bucket,
      DataFileMeta file,
      FileStatistics statistics,
      @Nullable DeletionFile vector) {
    return new TableFile(
        locate(bucket, file),
        file.fileSize(),
        partitions.apply(partition),
        statistics,
        vector == null
            ? null
            : new TableFile.Deletes(
                vector.path() + "@" + vector.offset(), () -> positions(vector)));
  }

  static Location locate(String bucket, DataFileMeta file) {
    return Location.parseLiteral(
        file.externalPath().orElseGet(() -> bucket + "/" + file.fileName()));
  }

  private long[] positions(DeletionFile vector) throws IOException {
    LongStream.Builder positions = LongStream.builder();
    DeletionVector.read(folder.io(), vector).forEachDeletedPosition(positions);
    return positions.build().sorted().toArray();
  }
}
