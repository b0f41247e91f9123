package dev.tarn.formats.paimon;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.formats.mirror.FileChanges;
import dev.tarn.formats.mirror.ForeignFiles;
import dev.tarn.formats.mirror.SourceFile;
import dev.tarn.formats.mirror.SourceSchema;
import dev.tarn.formats.mirror.SourceVersion;
import dev.tarn.formats.table.FileStatistics;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.Split;
import dev.tarn.formats.table.TableFile;
import dev.tarn.storage.Location;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.manifest.FileKind;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.operation.FileStoreScan;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.DeletionFile;
import org.apache.paimon.table.source.ScanMode;
import org.jspecify.annotations.Nullable;

/** A snapshot of a Paimon table's main branch, under one of its schemas, for its mirror. */
final class PaimonSourceVersion implements SourceVersion {
  /** What comes before the schema's id in a position. */
  static final String SCHEMA = " schema ";

  private final TableFolder folder;
  private final @Nullable Snapshot snapshot;
  private final TableSchema schema;
  private final PaimonVersion version;
  private final MirroredColumns columns;

  PaimonSourceVersion(TableFolder folder, @Nullable Snapshot snapshot, TableSchema schema) {
    this.folder = folder;
    this.snapshot = snapshot;
    this.schema = schema;
    Optional<String> option = PaimonVersion.assembling(schema);
    if (option.isPresent()) {
      throw new UnsupportedException(
          "with its option %s, its files are not its rows; read it through Paimon"
              .formatted(option.get()));
    }
    this.version = new PaimonVersion(folder, schema, snapshot == null ? null : snapshot.id());
    this.columns = new MirroredColumns(folder, schema);
  }

  /** After a rollback a number is used again, but the name of a manifest list never is. */
  static String positionOf(@Nullable Snapshot snapshot) {
    return snapshot == null
        ? "no snapshot"
        : "snapshot " + snapshot.id() + " " + snapshot.deltaManifestList();
  }

  @Override
  public long number() {
    return snapshot == null ? 0 : snapshot.id();
  }

  @Override
  public String position() {
    return positionOf(snapshot) + SCHEMA + schema.id();
  }

  @Override
  public Instant time() {
    return Instant.ofEpochMilli(
        snapshot == null || snapshot.schemaId() != schema.id()
            ? schema.timeMillis()
            : snapshot.timeMillis());
  }

  @Override
  public SourceSchema schema() {
    return columns.schema();
  }

  /** Paimon's own plan says which files count, and whether they can be read without merging. */
  @Override
  public List<SourceFile> files() {
    List<SourceFile> files = new ArrayList<>();
    for (org.apache.paimon.table.source.Split planned : version.plan(Filter.ALL)) {
      if (!(planned instanceof DataSplit split) || !version.isMerged(split)) {
        throw new UnsupportedException(
            "it has a primary key, and files that must be merged to give its rows; run 'tarn table optimize' on it, or copy it into a table without a key or with deletion-vectors.enabled=true, as by CREATE TABLE AS");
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

  @Override
  public Optional<FileChanges> changes() {
    if (snapshot == null || !manifestsTellAll()) {
      return Optional.empty();
    }
    List<Location> removed = new ArrayList<>();
    List<SourceFile> added = new ArrayList<>();
    FileStoreScan scan = version.table().store().newScan();
    for (ManifestEntry entry :
        scan.withSnapshot(snapshot).withKind(ScanMode.DELTA).plan().files()) {
      if (entry.kind() == FileKind.ADD) {
        added.add(file(entry.partition(), entry.bucket(), entry.file(), null));
      } else {
        removed.add(PaimonVersion.locate(folder(entry.partition(), entry.bucket()), entry.file()));
      }
    }
    return Optional.of(new FileChanges(removed, added));
  }

  /** Some engines commit a DELETE as a compaction, and with a key one can bring rows to light. */
  @Override
  public boolean keepsRows() {
    return snapshot != null
        && snapshot.commitKind() == Snapshot.CommitKind.COMPACT
        && snapshot.deltaRecordCount() == 0
        && manifestsTellAll();
  }

  private boolean manifestsTellAll() {
    return schema.primaryKeys().isEmpty()
        && !version.table().coreOptions().deletionVectorsEnabled();
  }

  private SourceFile file(
      BinaryRow partition, int bucket, DataFileMeta file, @Nullable DeletionFile vector) {
    if (vector != null) {
      ForeignFiles.requireWithin(folder.location(), Location.parseLiteral(vector.path()));
    }
    TableFile found =
        version.file(partition, folder(partition, bucket), file, FileStatistics.UNKNOWN, vector);
    return new SourceFile(
        found,
        () ->
            new Split.Decoded(
                List.of(found),
                positions ->
                    new SplitRows(version.table(), alone(partition, bucket, file), positions)),
        file.fileFormat().equals("parquet")
            ? columns.cast(file.schemaId()).orElse(null)
            : "is not Parquet");
  }

  private DataSplit alone(BinaryRow partition, int bucket, DataFileMeta file) {
    return DataSplit.builder()
        .withSnapshot(number())
        .withPartition(partition)
        .withBucket(bucket)
        .withBucketPath(folder(partition, bucket))
        .withDataFiles(List.of(file))
        .rawConvertible(true)
        .build();
  }

  private String folder(BinaryRow partition, int bucket) {
    return version.table().store().pathFactory().bucketPath(partition, bucket).toString();
  }
}
