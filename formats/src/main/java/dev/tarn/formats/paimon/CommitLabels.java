package dev.tarn.formats.paimon;

import dev.tarn.formats.table.CommitLabel;
import dev.tarn.formats.table.Operation;
import java.util.HashMap;
import java.util.List;
import org.apache.paimon.Snapshot;
import org.apache.paimon.manifest.ManifestCommittable;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.TableCommitImpl;

/** Puts a commit's label into its snapshot: in Paimon's own field, and in its properties. */
final class CommitLabels {
  private CommitLabels() {}

  static void commit(TableCommitImpl commit, CommitLabel label, List<CommitMessage> files) {
    commit
        .withOperation(operation(label.operation()))
        .commit(
            new ManifestCommittable(
                BatchWriteBuilder.COMMIT_IDENTIFIER,
                null,
                files,
                new HashMap<>(label.properties())));
  }

  private static Snapshot.Operation operation(Operation operation) {
    return switch (operation) {
      case CREATE -> Snapshot.Operation.CREATE_TABLE_AS_SELECT;
      case APPEND, INSERT, OPTIMIZE -> Snapshot.Operation.WRITE;
      case OVERWRITE, RESTORE -> Snapshot.Operation.OVERWRITE;
      case UPDATE -> Snapshot.Operation.UPDATE;
      case DELETE -> Snapshot.Operation.DELETE;
      case MERGE -> Snapshot.Operation.MERGE;
    };
  }
}
