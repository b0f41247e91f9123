package dev.tarn.formats.delta.kernel;

import io.delta.kernel.commit.CommitMetadata;
import io.delta.kernel.data.Row;
import io.delta.kernel.internal.actions.CommitInfo;
import io.delta.kernel.internal.actions.SingleAction;
import io.delta.kernel.internal.data.DelegateRow;
import io.delta.kernel.internal.data.GenericRow;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import java.util.Map;
import java.util.Optional;

/** What a commit's {@code commitInfo} says. Kernel's own has no user, and few operations. */
public record CommitDescription(
    String operation, String user, Map<String, String> parameters, Map<String, String> metrics) {
  private static final StructType INFO = CommitInfo.FULL_SCHEMA.add("userName", StringType.STRING);
  private static final StructType ACTION = new StructType().add("commitInfo", INFO);

  /** The same actions, with this in place of Kernel's description. */
  public CloseableIterator<Row> applyTo(CloseableIterator<Row> actions, CommitMetadata commit) {
    return actions.map(
        action ->
            action.isNullAt(SingleAction.COMMIT_INFO_ORDINAL)
                ? action
                : new GenericRow(ACTION, Map.of(0, row(commit.getCommitInfo()))));
  }

  private Row row(CommitInfo kernels) {
    Row described =
        new CommitInfo(
                kernels.getInCommitTimestamp(),
                kernels.getTimestamp(),
                kernels.getEngineInfo(),
                Optional.of(operation),
                parameters,
                kernels.getIsBlindAppend(),
                kernels.getTxnId(),
                metrics)
            .toRow();
    return new DelegateRow(described, Map.of()) {
      @Override
      public StructType getSchema() {
        return INFO;
      }

      @Override
      public boolean isNullAt(int ordinal) {
        return !isUser(ordinal) && super.isNullAt(ordinal);
      }

      @Override
      public String getString(int ordinal) {
        return isUser(ordinal) ? user : super.getString(ordinal);
      }
    };
  }

  private static boolean isUser(int ordinal) {
    return ordinal == CommitInfo.FULL_SCHEMA.length();
  }
}
