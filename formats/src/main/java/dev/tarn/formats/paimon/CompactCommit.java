package dev.tarn.formats.paimon;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.formats.table.CommitLabel;
import dev.tarn.formats.table.CompactionWrite;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.Snapshot;
import org.apache.paimon.manifest.ManifestCommittable;
import org.apache.paimon.operation.FileStoreCommit;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.utils.SnapshotManager;
import org.jspecify.annotations.Nullable;

/**
 * Commits one COMPACT snapshot, and does nothing else. A writer's usual commit would go on to
 * expire snapshots, partitions, tags and consumers.
 */
final class CompactCommit {
  private final String user = "tarn-" + UUID.randomUUID();
  private final TableFolder folder;
  private final TableSchema schema;
  private final @Nullable CatalogCommit catalog;
  private final GuardedCommit guarded;
  private final List<Snapshot> tried = new ArrayList<>();
  private Map<String, String> label = Map.of();
  private Consumer<Snapshot> check = latest -> {};
  private boolean mayHaveLanded;

  /** A null {@code catalog} commits straight to the folder. */
  CompactCommit(TableFolder folder, TableSchema schema, @Nullable CatalogCommit catalog) {
    this.folder = folder;
    this.schema = schema;
    this.catalog = catalog;
    this.guarded = GuardedCommit.amending(this::guard, catalog);
  }

  String user() {
    return user;
  }

  /** The table as a compaction works on it, with some more options. */
  FileStoreTable table(Map<String, String> more) {
    Map<String, String> options = new HashMap<>(schema.options());
    // The first would have it drop old rows, and the second do nothing.
    options.remove(CoreOptions.RECORD_LEVEL_EXPIRE_TIME.key());
    options.put(CoreOptions.WRITE_ONLY.key(), "false");
    options.putAll(more);
    return folder.table(schema, options, guarded);
  }

  boolean mayHaveLanded() {
    return mayHaveLanded;
  }

  /**
   * Gives the snapshot's id.
   *
   * @param check refuses a snapshot that this one must not follow
   */
  long make(List<CommitMessage> files, CommitLabel label, Consumer<Snapshot> check) {
    this.check = check;
    ManifestCommittable committable =
        new ManifestCommittable(BatchWriteBuilder.COMMIT_IDENTIFIER, null, files, new HashMap<>());
    // With nothing to commit, another writer has compacted the same buckets.
    return run(label, commit -> commit.commit(committable, false))
        .orElseThrow(CompactionWrite::overtaken);
  }

  OptionalLong compactManifests(CommitLabel label) {
    return run(label, FileStoreCommit::compactManifest);
  }

  private OptionalLong run(CommitLabel label, Consumer<FileStoreCommit> work) {
    this.label = label.properties();
    FileStoreTable table = table(Map.of());
    try (FileStoreCommit commit = table.store().newCommit(user, table).ignoreEmptyCommit(true)) {
      guarded.run(() -> work.accept(commit));
    } catch (RuntimeException | GuardedCommit.Refusal e) {
      if (landed().isEmpty()) {
        RuntimeException failure = CommitFailures.explain(e, folder, catalog);
        mayHaveLanded = failure instanceof OutcomeUnknownException;
        if (!mayHaveLanded) {
          tried.forEach(snapshot -> UncommittedFiles.deleteManifests(table, snapshot));
        }
        throw !mayHaveLanded && CommitFailures.isConflict(e)
            ? CompactionWrite.overtaken()
            : failure;
      }
    }
    return landed();
  }

  private OptionalLong landed() {
    if (tried.isEmpty()) {
      return OptionalLong.empty();
    }
    // If the look fails, the files must be kept.
    mayHaveLanded = true;
    SnapshotManager snapshots = folder.snapshots();
    OptionalLong ours =
        tried.stream()
            .mapToLong(Snapshot::id)
            .filter(snapshots::snapshotExists)
            .filter(id -> snapshots.snapshot(id).commitUser().equals(user))
            .findFirst();
    mayHaveLanded = ours.isPresent();
    return ours;
  }

  private Snapshot guard(Snapshot snapshot) {
    tried.add(snapshot);
    try {
      Replacement.settle(folder);
      if (folder.schema().id() != schema.id()) {
        throw new ConflictException("its columns or options have changed meanwhile; try again");
      }
      check.accept(folder.snapshots().snapshot(snapshot.id() - 1));
    } catch (ConflictException e) {
      throw new GuardedCommit.Refusal(e);
    }
    // A compaction of manifests takes no properties, but copies those of the snapshot before it.
    ObjectNode json = (ObjectNode) PaimonJson.parse(snapshot.toJson());
    ObjectNode properties = json.withObjectProperty("properties");
    properties.properties().removeIf(property -> property.getKey().startsWith("tarn."));
    label.forEach(properties::put);
    return Snapshot.fromJson(json.toString());
  }
}
