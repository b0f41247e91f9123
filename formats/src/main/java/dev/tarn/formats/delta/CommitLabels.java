package dev.tarn.formats.delta;

import dev.tarn.formats.delta.kernel.CommitDescription;
import dev.tarn.formats.table.CommitLabel;
import java.util.HashMap;
import java.util.Map;

/** Words a commit's label as Spark would, for those who read the history there. */
final class CommitLabels {
  private CommitLabels() {}

  static CommitDescription describe(CommitLabel label) {
    return switch (label.operation()) {
      case CREATE -> describe(label, "CREATE TABLE AS SELECT", Map.of());
      case APPEND, INSERT -> describe(label, "WRITE", Map.of("mode", "Append"));
      case OVERWRITE -> describe(label, "WRITE", Map.of("mode", "Overwrite"));
      case UPDATE, DELETE, MERGE, RESTORE -> describe(label, label.operation().name(), Map.of());
      // History would take copied rows off those that the commit adds, which are none.
      case OPTIMIZE ->
          new CommitDescription(label.operation().name(), label.user(), Map.of(), Map.of());
    };
  }

  private static CommitDescription describe(
      CommitLabel label, String operation, Map<String, String> parameters) {
    Map<String, String> all = new HashMap<>(parameters);
    all.put(CommitLabel.OPERATION, label.operation().name());
    return new CommitDescription(
        operation,
        label.user(),
        all,
        Map.of(
            "numOutputRows", Long.toString(label.writtenRows()),
            "numCopiedRows", Long.toString(label.copiedRows())));
  }
}
