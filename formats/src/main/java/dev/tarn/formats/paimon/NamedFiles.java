package dev.tarn.formats.paimon;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.error.StorageException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.paimon.Snapshot;
import org.apache.paimon.index.IndexFileHandler;
import org.apache.paimon.io.DataFilePathFactory;
import org.apache.paimon.manifest.FileEntry;
import org.apache.paimon.manifest.FileKind;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.manifest.ManifestFile;
import org.apache.paimon.manifest.ManifestFileMeta;
import org.apache.paimon.manifest.ManifestList;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.utils.FileStorePathFactory;
import org.jspecify.annotations.Nullable;

/**
 * Visits the files that the snapshots of one branch name. It fails on any manifest that it cannot
 * read whole.
 */
final class NamedFiles {
  private final FileStorePathFactory paths;
  private final ManifestList lists;
  private final ManifestFile manifests;
  private final IndexFileHandler indexes;
  private final Consumer<String> visitor;
  private final Set<String> visitedIndexes = new HashSet<>();
  private final Map<List<Object>, DataFilePathFactory> buckets = new HashMap<>();

  NamedFiles(FileStoreTable table, Consumer<String> visitor) {
    this.paths = table.store().pathFactory();
    this.lists = table.store().manifestListFactory().create();
    this.manifests = table.store().manifestFileFactory().create();
    this.indexes = table.store().newIndexFileHandler();
    this.visitor = visitor;
  }

  /** What reading a snapshot needs: the files that its manifests add, and do not remove again. */
  void visitContents(Snapshot snapshot) throws IOException {
    List<ManifestFileMeta> all = new ArrayList<>(visitList(snapshot.baseManifestList()));
    all.addAll(visitList(snapshot.deltaManifestList()));
    Map<FileEntry.Identifier, Integer> removals = new HashMap<>();
    for (ManifestFileMeta manifest : all) {
      if (manifest.numDeletedFiles() > 0) {
        entries(manifest, FileKind.DELETE)
            .forEach(entry -> removals.merge(entry.identifier(), 1, Integer::sum));
      }
    }
    for (ManifestFileMeta manifest : all) {
      for (ManifestEntry entry : entries(manifest, FileKind.ADD)) {
        // A file may be added again after its removal.
        if (!removals.containsKey(entry.identifier())
            || removals.merge(entry.identifier(), -1, Integer::sum) < 0) {
          visit(entry);
        }
      }
    }
    visitRest(snapshot);
  }

  /** What a snapshot needs beyond what the one before it does. */
  void visitAdditions(Snapshot snapshot) throws IOException {
    var unused = visitList(snapshot.baseManifestList());
    visitAdded(snapshot.deltaManifestList());
    visitRest(snapshot);
  }

  /** Visits a manifest list, if there is one, and the files that it adds. */
  void visitAdded(@Nullable String list) throws IOException {
    for (ManifestFileMeta manifest : visitList(list)) {
      entries(manifest, FileKind.ADD).forEach(this::visit);
    }
  }

  /** Visits a manifest list, if there is one, and its manifests. */
  List<ManifestFileMeta> visitList(@Nullable String list) throws IOException {
    if (list == null) {
      return List.of();
    }
    visit(paths.toManifestListPath(list));
    List<ManifestFileMeta> listed = lists.readWithIOException(list);
    for (ManifestFileMeta manifest : listed) {
      visit(paths.toManifestFilePath(manifest.fileName()));
      requireNonNullElse(manifest.extraFiles(), List.<String>of())
          .forEach(extra -> visit(paths.toManifestFilePath(extra)));
    }
    return listed;
  }

  void visitRest(Snapshot snapshot) throws IOException {
    requireWhole(snapshot.baseManifestList(), snapshot.baseManifestListSize());
    requireWhole(snapshot.deltaManifestList(), snapshot.deltaManifestListSize());
    if (snapshot.statistics() != null) {
      visit(paths.statsFileFactory().toPath(snapshot.statistics()));
    }
    String index = snapshot.indexManifest();
    if (index != null && visitedIndexes.add(index)) {
      visit(indexes.indexManifestFilePath(index));
      indexes.readManifestWithIOException(index).forEach(entry -> visit(indexes.filePath(entry)));
    }
  }

  /** Avro reads a file that was cut short as if it ended there. */
  private void requireWhole(String list, @Nullable Long size) throws IOException {
    if (size != null && lists.fileIO().getFileSize(paths.toManifestListPath(list)) < size) {
      throw cutShort(list);
    }
  }

  private List<ManifestEntry> entries(ManifestFileMeta manifest, FileKind kind) throws IOException {
    List<ManifestEntry> entries = manifests.readWithIOException(manifest.fileName());
    if (entries.size() < manifest.numAddedFiles() + manifest.numDeletedFiles()) {
      throw cutShort(manifest.fileName());
    }
    return entries.stream().filter(entry -> entry.kind() == kind).toList();
  }

  private void visit(ManifestEntry entry) {
    DataFilePathFactory bucket =
        buckets.computeIfAbsent(
            List.of(entry.partition(), entry.bucket()),
            key -> paths.createDataFilePathFactory(entry.partition(), entry.bucket()));
    visit(bucket.toPath(entry.file()));
    entry.file().extraFiles().forEach(extra -> visit(bucket.toAlignedPath(extra, entry.file())));
  }

  private void visit(org.apache.paimon.fs.Path file) {
    visitor.accept(file.toString());
  }

  private static StorageException cutShort(String file) {
    return new StorageException(
        "its metadata file %s is cut short; restore that file".formatted(file));
  }
}
