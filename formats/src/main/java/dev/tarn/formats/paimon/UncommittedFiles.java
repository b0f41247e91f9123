package dev.tarn.formats.paimon;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.paimon.Snapshot;
import org.apache.paimon.io.CompactIncrement;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.manifest.ManifestFile;
import org.apache.paimon.manifest.ManifestList;
import org.apache.paimon.operation.FileStoreCommit;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;

/** Deletes what a commit has written, once it is certain not to have been made. */
final class UncommittedFiles {
  private UncommittedFiles() {}

  /**
   * Paimon's own abort deletes every file that a compaction gives. Among those are the table's live
   * files that it has only moved to another level.
   */
  static void delete(FileStoreTable table, List<CommitMessage> messages) {
    try (FileStoreCommit commit = table.store().newCommit("tarn", table)) {
      commit.abort(messages.stream().map(each -> onlyNew((CommitMessageImpl) each)).toList());
    }
  }

  private static CommitMessage onlyNew(CommitMessageImpl message) {
    CompactIncrement change = message.compactIncrement();
    Set<String> old =
        change.compactBefore().stream().map(DataFileMeta::fileName).collect(Collectors.toSet());
    return new CommitMessageImpl(
        message.partition(),
        message.bucket(),
        message.totalBuckets(),
        message.newFilesIncrement(),
        new CompactIncrement(
            List.of(),
            change.compactAfter().stream().filter(file -> !old.contains(file.fileName())).toList(),
            change.changelogFiles(),
            change.newIndexFiles(),
            List.of()));
  }

  /** Only those that no other snapshot can name. */
  static void deleteManifests(FileStoreTable table, Snapshot uncommitted) {
    ManifestList lists = table.store().manifestListFactory().create();
    ManifestFile manifests = table.store().manifestFileFactory().create();
    lists.readDeltaManifests(uncommitted).forEach(added -> manifests.delete(added.fileName()));
    lists.delete(uncommitted.deltaManifestList());
    lists.delete(uncommitted.baseManifestList());
  }
}
