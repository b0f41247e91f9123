package dev.tarn.formats.paimon;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.formats.mirror.FileChanges;
import dev.tarn.formats.mirror.ForeignFiles;
import dev.tarn.formats.mirror.SourceSchema;
import dev.tarn.formats.mirror.SourceVersion;
import dev.tarn.formats.table.FileStatistics;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.TableFile;
import dev.tarn.storage.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.manifest.FileKind;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.DeletionFile;
import org.apache.paimon.table.source.ScanMode;
import org.apache.paimon.table.source.Split;
import org.jspecify.annotations.Nullable;

/** The latest snapshot of a Paimon table's main branch, for its mirror. */
final class PaimonSourceVersion implements SourceVersion {
  private static final String NO_SNAPSHOT = "no snapshot";
  private static final Pattern POSITION = Pattern.compile("snapshot (\\d+) .*");

  private final TableFolder folder;
  private final @Nullable Snapshot snapshot;
  private final TableSchema schema;
  private final PaimonVersion version;
  private final MirroredColumns columns;

  PaimonSourceVersion(TableFolder folder) {
    this.folder = folder;
    this.snapshot = folder.snapshots().latestSnapshot();
    this.schema = folder.schema();
    Optional<String> option = PaimonVersion.assembling(schema);
    if (option.isPresent()) {
      throw new UnsupportedException(
          "with its option %s, its files are not its rows; read it through Paimon"
              .formatted(option.get()));
    }
    this.version = new PaimonVersion(folder, schema, snapshot == null ? null : snapshot.id());
    this.columns = new MirroredColumns(folder, schema);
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
  public SourceSchema schema() {
    return columns.schema();
  }

  @Override
  public String position() {
    return positionOf(snapshot) + " schema " + schema.id();
  }

  /** Paimon's own plan says which files count, and whether they can be read without merging. */
  @Override
  public List<TableFile> files() {
    List<TableFile> files = new ArrayList<>();
    for (Split planned : version.plan(Filter.ALL)) {
      if (!(planned instanceof DataSplit split) || !version.isMerged(split)) {
        throw new UnsupportedException(
            "it has a primary key, and files that must be merged to give its rows; run a full compaction, or keep it readable with the option deletion-vectors.enabled");
      }
      for (int i = 0; i < split.dataFiles().size(); i++) {
        files.add(
            file(
                split.partition(),
                split.bucket(),
                split.dataFiles().get(i),
                PaimonVersion.vector(split, i)));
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
        || version.table().coreOptions().deletionVectorsEnabled()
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
          version
              .table()
              .store()
              .newScan()
              .withSnapshot(id)
              .withKind(ScanMode.DELTA)
              .plan()
              .files();
      entries.stream()
          .filter(entry -> entry.kind() == FileKind.DELETE)
          .forEach(
              entry ->
                  changes.remove(
                      PaimonVersion.locate(
                          folder(entry.partition(), entry.bucket()), entry.file())));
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

  private TableFile file(
      BinaryRow partition, int bucket, DataFileMeta file, @Nullable DeletionFile vector) {
    if (!file.fileFormat().equals("parquet")) {
      throw new UnsupportedException(
          "its file %s is not Parquet; set its option file.format to parquet, and write its rows anew"
              .formatted(file.fileName()));
    }
    columns.requireNoCasts(file.schemaId());
    if (vector != null) {
      ForeignFiles.requireWithin(folder.location(), Location.parseLiteral(vector.path()));
    }
    return version.file(partition, folder(partition, bucket), file, FileStatistics.UNKNOWN, vector);
  }

  private String folder(BinaryRow partition, int bucket) {
    return version.table().store().pathFactory().bucketPath(partition, bucket).toString();
  }
}
