package dev.tarn.formats.paimon;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.formats.table.Restore;
import dev.tarn.storage.Location;
import dev.tarn.storage.WriteMode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.fs.Path;
import org.apache.paimon.index.DeletionVectorMeta;
import org.apache.paimon.index.IndexFileMeta;
import org.apache.paimon.io.CompactIncrement;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.io.DataFilePathFactory;
import org.apache.paimon.io.DataIncrement;
import org.apache.paimon.manifest.FileEntry;
import org.apache.paimon.manifest.IndexManifestEntry;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;
import org.apache.paimon.utils.FileStorePathFactory;
import org.jspecify.annotations.Nullable;

/**
 * The files that turn one snapshot into an earlier one. Those that come back are copies under new
 * names: when the snapshot that removed a file expires, Paimon deletes the file, even if a later
 * snapshot has added it again.
 */
final class RestoredFiles {
  private static final Set<String> KNOWN_INDEXES = Set.of("HASH", "DELETION_VECTORS");

  private final FileStoreTable table;
  private final FileStorePathFactory paths;
  private final Map<Bucket, DataIncrement> changes = new LinkedHashMap<>();
  private final Map<Bucket, Integer> totalBuckets = new HashMap<>();

  /** Each file that comes back, and where its copy goes. */
  private final Map<Location, Location> copies = new LinkedHashMap<>();

  private final Map<String, String> renamed = new HashMap<>();

  private record Bucket(BinaryRow partition, int number) {}

  /** Writes nothing. */
  RestoredFiles(FileStoreTable table, Snapshot from, Snapshot to) {
    this.table = table;
    this.paths = table.store().pathFactory();
    compareData(from, to);
    compareIndexes(from, to);
  }

  /** Whether rows may come back, as they also do when a newer record of their key goes. */
  boolean mayBringRowsBack() {
    return !copies.isEmpty()
        || changes.values().stream().anyMatch(change -> !change.deletedIndexFiles().isEmpty())
        || (!table.primaryKeys().isEmpty() && !changes.isEmpty());
  }

  /** The size of what has to be copied. */
  long requirePresent(TableFolder folder, long version) throws IOException {
    long bytes = 0;
    for (Location file : copies.keySet()) {
      Restore.requireFile(folder.storage(), file, version);
      bytes += folder.storage().describe(file).size();
    }
    return bytes;
  }

  void copy(TableFolder folder) throws IOException {
    for (Map.Entry<Location, Location> copy : copies.entrySet()) {
      folder
          .storage()
          .write(
              copy.getValue(),
              WriteMode.IF_ABSENT,
              out -> folder.storage().read(copy.getKey(), out));
    }
  }

  void discardCopies(TableFolder folder) {
    copies.values().forEach(copy -> folder.io().deleteQuietly(new Path(copy.toLiteral())));
  }

  List<CommitMessage> messages() {
    List<CommitMessage> messages = new ArrayList<>();
    changes.forEach(
        (bucket, change) ->
            messages.add(
                new CommitMessageImpl(
                    bucket.partition(),
                    bucket.number(),
                    totalBuckets.get(bucket),
                    change,
                    CompactIncrement.emptyIncrement())));
    return messages;
  }

  static List<ManifestEntry> dataFiles(FileStoreTable table, Snapshot snapshot) {
    return table.store().newScan().withSnapshot(snapshot).plan().files();
  }

  private void compareData(Snapshot from, Snapshot to) {
    Map<FileEntry.Identifier, ManifestEntry> unwanted =
        dataFiles(table, from).stream()
            .collect(Collectors.toMap(ManifestEntry::identifier, entry -> entry));
    for (ManifestEntry entry : dataFiles(table, to)) {
      totalBuckets.put(new Bucket(entry.partition(), entry.bucket()), entry.totalBuckets());
      if (unwanted.remove(entry.identifier()) == null) {
        changeIn(entry.partition(), entry.bucket()).newFiles().add(copyOf(entry));
      }
    }
    for (ManifestEntry entry : unwanted.values()) {
      totalBuckets.putIfAbsent(new Bucket(entry.partition(), entry.bucket()), entry.totalBuckets());
      changeIn(entry.partition(), entry.bucket()).deletedFiles().add(entry.file());
    }
  }

  private void compareIndexes(Snapshot from, Snapshot to) {
    List<IndexManifestEntry> wanted = indexes(to);
    Set<IndexManifestEntry> kept =
        wanted.stream().filter(entry -> !namesCopy(entry.indexFile())).collect(Collectors.toSet());
    List<IndexManifestEntry> current = indexes(from);
    kept.retainAll(Set.copyOf(current));
    for (IndexManifestEntry entry : current) {
      if (!kept.contains(entry)) {
        changeIn(entry.partition(), entry.bucket()).deletedIndexFiles().add(known(entry));
      }
    }
    for (IndexManifestEntry entry : wanted) {
      if (!kept.contains(entry)) {
        changeIn(entry.partition(), entry.bucket()).newIndexFiles().add(copyOf(entry));
      }
    }
  }

  private List<IndexManifestEntry> indexes(Snapshot snapshot) {
    return table.store().newIndexFileHandler().scan(snapshot, entry -> true);
  }

  private boolean namesCopy(IndexFileMeta index) {
    return index.dvRanges() != null
        && index.dvRanges().keySet().stream().anyMatch(renamed::containsKey);
  }

  private static IndexFileMeta known(IndexManifestEntry entry) {
    if (!KNOWN_INDEXES.contains(entry.indexFile().indexType())) {
      throw new UnsupportedException(
          "it has a %s index, which Tarn cannot keep right; roll it back with Flink or Spark"
              .formatted(entry.indexFile().indexType()));
    }
    return entry.indexFile();
  }

  private DataFileMeta copyOf(ManifestEntry entry) {
    DataFileMeta file = entry.file();
    DataFilePathFactory folder = paths.createDataFilePathFactory(entry.partition(), entry.bucket());
    // The name ends in the file's format, and begins the names of the files that belong to it.
    String name = newName("data") + file.fileName().substring(file.fileName().indexOf('.'));
    renamed.put(file.fileName(), name);
    plan(folder.toPath(file), name);
    List<String> extras = new ArrayList<>();
    for (String extra : file.extraFiles()) {
      String copy =
          extra.startsWith(file.fileName())
              ? name + extra.substring(file.fileName().length())
              : newName("data") + extra.substring(Math.max(0, extra.indexOf('.')));
      plan(folder.toAlignedPath(extra, file), copy);
      extras.add(copy);
    }
    return file.rename(name).copy(extras);
  }

  /** A file of deletion vectors holds only bitmaps. Its entry says which data file each is for. */
  private IndexFileMeta copyOf(IndexManifestEntry entry) {
    IndexFileMeta index = known(entry);
    String name = newName("index");
    Path copy = plan(table.store().newIndexFileHandler().filePath(entry), name);
    return new IndexFileMeta(
        index.indexType(),
        name,
        index.fileSize(),
        index.rowCount(),
        vectors(index),
        index.externalPath() == null ? null : copy.toString());
  }

  @SuppressWarnings("NonApiType")
  private @Nullable LinkedHashMap<String, DeletionVectorMeta> vectors(IndexFileMeta index) {
    if (index.dvRanges() == null) {
      return null;
    }
    LinkedHashMap<String, DeletionVectorMeta> vectors = new LinkedHashMap<>();
    for (DeletionVectorMeta vector : index.dvRanges().values()) {
      String file = renamed.getOrDefault(vector.dataFileName(), vector.dataFileName());
      vectors.put(
          file,
          new DeletionVectorMeta(file, vector.offset(), vector.length(), vector.cardinality()));
    }
    return vectors;
  }

  private Path plan(Path file, String name) {
    Path copy = new Path(file.getParent(), name);
    copies.put(Location.parseLiteral(file.toString()), Location.parseLiteral(copy.toString()));
    return copy;
  }

  private static String newName(String kind) {
    return kind + "-" + UUID.randomUUID() + "-0";
  }

  private DataIncrement changeIn(BinaryRow partition, int bucket) {
    return changes.computeIfAbsent(
        new Bucket(partition, bucket),
        key ->
            new DataIncrement(
                new ArrayList<>(),
                new ArrayList<>(),
                List.of(),
                new ArrayList<>(),
                new ArrayList<>()));
  }
}
