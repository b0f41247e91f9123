package dev.tarn.formats.paimon;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.formats.mirror.Edition;
import dev.tarn.formats.mirror.FileChanges;
import dev.tarn.formats.mirror.Shape;
import dev.tarn.formats.mirror.SourceFile;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.deletionvectors.DeletionVector;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.manifest.FileKind;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.DeletionFile;
import org.apache.paimon.table.source.ScanMode;
import org.apache.paimon.table.source.Split;
import org.jspecify.annotations.Nullable;

/** The latest snapshot of a Paimon table's main branch, for its mirror. */
final class PaimonEdition implements Edition {
  private static final String NO_SNAPSHOT = "no snapshot";
  private static final Pattern POSITION = Pattern.compile("snapshot (\\d+) .*");

  /** With any of these, a row is put together from several files or branches. */
  private static final List<String> ASSEMBLING =
      List.of(
          "data-evolution.enabled",
          "chain-table.enabled",
          "scan.fallback-branch",
          "scan.primary-branch");

  private final TableFolder folder;
  private final @Nullable Snapshot snapshot;
  private final TableSchema schema;
  private final FileStoreTable table;
  private final MirroredColumns columns;
  private final Function<InternalRow, Row> partitions;

  PaimonEdition(TableFolder folder) {
    this.folder = folder;
    this.snapshot = folder.snapshots().latestSnapshot();
    this.schema = folder.schema();
    Map<String, String> options = new HashMap<>(schema.options());
    for (String option : ASSEMBLING) {
      if (!options.getOrDefault(option, "false").equalsIgnoreCase("false")) {
        throw new UnsupportedException(
            "with its option %s, its files are not its rows; read it through Paimon"
                .formatted(option));
      }
    }
    options.keySet().removeIf(key -> key.startsWith("scan.") || key.startsWith("incremental-"));
    if (snapshot != null) {
      options.put(CoreOptions.SCAN_SNAPSHOT_ID.key(), Long.toString(snapshot.id()));
    }
    this.table = folder.table(schema, options);
    this.columns = new MirroredColumns(folder, schema);
    this.partitions = PaimonValues.decoder(schema.logicalPartitionType());
  }

  static String latestPosition(TableFolder folder) {
    return positionOf(folder.snapshots().latestSnapshot());
  }

  /** After a rollback a number is used again, but the name of a manifest list never is. */
  private static String positionOf(@Nullable Snapshot snapshot) {
    return snapshot == null
        ? NO_SNAPSHOT
        : "snapshot " + snapshot.id() + " " + snapshot.deltaManifestList();
  }

  @Override
  public Shape shape() {
    return columns.shape();
  }

  @Override
  public String position() {
    return positionOf(snapshot) + " schema " + schema.id();
  }

  /** Paimon's own plan says which files count, and whether they can be read without merging. */
  @Override
  public List<SourceFile> files() {
    List<SourceFile> files = new ArrayList<>();
    for (Split planned :
        snapshot == null ? List.<Split>of() : table.newReadBuilder().newScan().plan().splits()) {
      if (!(planned instanceof DataSplit split) || (hasKey() && !split.rawConvertible())) {
        throw new UnsupportedException(
            "it has a primary key, and files that must be merged to give its rows; run a full compaction, or keep it readable with the option deletion-vectors.enabled");
      }
      for (int i = 0; i < split.dataFiles().size(); i++) {
        DeletionFile vector =
            split.deletionFiles().isPresent() ? split.deletionFiles().get().get(i) : null;
        files.add(file(split.partition(), split.bucket(), split.dataFiles().get(i), vector));
      }
    }
    return files;
  }

  /** Only where a snapshot's new manifests tell all: no key and no deletion vectors. */
  @Override
  public Optional<FileChanges> since(String position) {
    Matcher number = POSITION.matcher(position);
    if (snapshot == null
        || hasKey()
        || table.coreOptions().deletionVectorsEnabled()
        || !number.matches()) {
      return Optional.empty();
    }
    long known = Long.parseLong(number.group(1));
    if (known > snapshot.id()
        || !folder.snapshots().snapshotExists(known)
        || !position.equals(
            positionOf(folder.snapshots().snapshot(known)) + " schema " + schema.id())) {
      return Optional.empty();
    }
    FileChanges changes = new FileChanges();
    for (long id = known + 1; id <= snapshot.id(); id++) {
      List<ManifestEntry> entries =
          table.store().newScan().withSnapshot(id).withKind(ScanMode.DELTA).plan().files();
      entries.stream()
          .filter(entry -> entry.kind() == FileKind.DELETE)
          .forEach(
              entry -> changes.remove(locate(entry.partition(), entry.bucket(), entry.file())));
      entries.stream()
          .filter(entry -> entry.kind() == FileKind.ADD)
          .forEach(
              entry -> changes.put(file(entry.partition(), entry.bucket(), entry.file(), null)));
    }
    return Optional.of(changes);
  }

  private boolean hasKey() {
    return !schema.primaryKeys().isEmpty();
  }

  private SourceFile file(
      BinaryRow partition, int bucket, DataFileMeta file, @Nullable DeletionFile vector) {
    if (!file.fileFormat().equals("parquet")) {
      throw new UnsupportedException(
          "its file %s is not Parquet; set its option file.format to parquet, and write its rows anew"
              .formatted(file.fileName()));
    }
    columns.requireNoCasts(file.schemaId());
    return new SourceFile(
        locate(partition, bucket, file),
        file.fileSize(),
        partitions.apply(partition),
        vector == null || Objects.equals(vector.cardinality(), 0L)
            ? null
            : new SourceFile.Deletions(
                vector.path() + "@" + vector.offset(), () -> positions(vector)));
  }

  private Location locate(BinaryRow partition, int bucket, DataFileMeta file) {
    return Location.parseLiteral(
        file.externalPath()
            .orElseGet(
                () ->
                    table.store().pathFactory().bucketPath(partition, bucket)
                        + "/"
                        + file.fileName()));
  }

  private long[] positions(DeletionFile vector) throws IOException {
    SourceFile.requireWithin(folder.location(), Location.parseLiteral(vector.path()));
    LongStream.Builder positions = LongStream.builder();
    DeletionVector.read(folder.io(), vector).forEachDeletedPosition(positions);
    return positions.build().sorted().toArray();
  }
}
