package dev.tarn.formats.iceberg.rows;

import dev.tarn.api.error.ConflictException;
import dev.tarn.formats.table.CommitLabel;
import dev.tarn.formats.table.CompactionWrite;
import dev.tarn.formats.table.Failures;
import dev.tarn.formats.table.Filter;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;

/** The commits of one compaction, each on top of the table as it is by then. */
final class Replacements {
  private final TableMetadata base;
  private final Storage storage;

  /** The data files that they have added, whose rows no delete file of the base names. */
  private final Set<String> written = new HashSet<>();

  private LoadedTable loaded;
  private boolean mayHaveLanded;

  Replacements(LoadedTable loaded, Storage storage) {
    this.loaded = loaded;
    this.base = loaded.current();
    this.storage = storage;
  }

  /** Whether the last commit was made, or failed in a way that leaves that open. */
  boolean mayHaveLanded() {
    return mayHaveLanded;
  }

  /** Takes out files of the base, and the deletes that no other file needs. */
  long replace(List<FileScanTask> replaced, List<DataFile> added, CommitLabel label)
      throws IOException {
    added.forEach(file -> written.add(file.location()));
    return commit(label, () -> rewrite(replaced, added)).orElseThrow();
  }

  /** Gives the last snapshot that it has made. */
  OptionalLong compactManifests(CommitLabel label) throws IOException {
    OptionalLong dropped = commit(label, () -> rewrite(List.of(), List.of()));
    OptionalLong rewritten = commit(label, () -> Manifests.rewrite(loaded.table()));
    return rewritten.isPresent() ? rewritten : dropped;
  }

  private Optional<SnapshotUpdate<?>> rewrite(List<FileScanTask> replaced, List<DataFile> added)
      throws IOException {
    Snapshot start = base.currentSnapshot();
    Map<String, FileScanTask> staying = new HashMap<>();
    for (FileScanTask task : new IcebergVersion(loaded.table(), storage, null).tasks(Filter.ALL)) {
      staying.put(task.file().location(), task);
    }
    RewriteFiles rewrite =
        loaded
            .table()
            .newRewrite()
            .validateFromSnapshot(start.snapshotId())
            .dataSequenceNumber(start.sequenceNumber());
    for (FileScanTask then : replaced) {
      FileScanTask now = staying.remove(then.file().location());
      if (now == null || !earlierDeletes(now).equals(earlierDeletes(then))) {
        throw CompactionWrite.overtaken();
      }
      rewrite.deleteFile(now.file());
    }
    added.forEach(rewrite::addFile);
    staying.keySet().removeAll(written);
    List<DeleteFile> unused =
        Manifests.unusedDeletes(loaded.table(), staying.values()).stream()
            .filter(this::isEarlier)
            .toList();
    unused.forEach(rewrite::deleteFile);
    return replaced.isEmpty() && unused.isEmpty() ? Optional.empty() : Optional.of(rewrite);
  }

  /** Iceberg looks for new deletes, but not for those that a restore took out or brought back. */
  private Set<String> earlierDeletes(FileScanTask task) {
    return task.deletes().stream()
        .filter(this::isEarlier)
        .map(IcebergVersion::idOf)
        .collect(Collectors.toSet());
  }

  private boolean isEarlier(DeleteFile deletes) {
    return deletes.dataSequenceNumber() <= base.currentSnapshot().sequenceNumber();
  }

  private OptionalLong commit(CommitLabel label, Failures.Work<Optional<SnapshotUpdate<?>>> plan)
      throws IOException {
    mayHaveLanded = false;
    for (int attempt = 1; ; attempt++) {
      reload();
      Optional<SnapshotUpdate<?>> update = plan.run();
      if (update.isEmpty()) {
        return OptionalLong.empty();
      }
      label.properties().forEach(update.get()::set);
      try {
        update.get().commit();
        return OptionalLong.of(loaded.current().currentSnapshot().snapshotId());
      } catch (ValidationException e) {
        throw CompactionWrite.overtaken();
      } catch (ConflictException e) {
        IcebergWrite.pauseAfter(attempt, e);
      } finally {
        mayHaveLanded = loaded.mayHaveLanded();
      }
    }
  }

  private void reload() {
    loaded = loaded.again();
    TableMetadata latest = loaded.current();
    if (!Objects.equals(base.uuid(), latest.uuid())
        || base.formatVersion() != latest.formatVersion()
        || !base.schema().sameSchema(latest.schema())) {
      throw new ConflictException("its columns or format have changed meanwhile; try again");
    }
  }
}
