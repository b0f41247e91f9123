package dev.tarn.formats.delta.kernel;

import io.delta.kernel.commit.CommitMetadata;
import io.delta.kernel.data.MapValue;
import io.delta.kernel.data.Row;
import io.delta.kernel.internal.actions.CommitInfo;
import io.delta.kernel.internal.data.DelegateRow;
import io.delta.kernel.internal.data.GenericRow;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** What a commit's {@code commitInfo} says. Kernel's own has no user, and few operations. */
public record CommitDescription(
    String operation,
    String user,
    Map<String, String> parameters,
    Map<String, String> metrics,
    Map<String, String> tags) {
  private static final StructType INFO =
      CommitInfo.FULL_SCHEMA
          .add("userName", StringType.STRING)
          .add("tags", new MapType(StringType.STRING, StringType.STRING, true));
  private static final StructType ACTION = new StructType().add("commitInfo", INFO);

  public CommitDescription(
      String operation, String user, Map<String, String> parameters, Map<String, String> metrics) {
    this(operation, user, parameters, metrics, Map.of());
  }

  public CommitDescription withTag(String name, String value) {
    return new CommitDescription(operation, user, parameters, metrics, Map.of(name, value));
  }

  /** The same actions, with this in place of Kernel's description. */
  public CloseableIterator<Row> applyTo(CloseableIterator<Row> actions, CommitMetadata commit) {
    return replaceInfo(actions, info -> signed(row(commit.getCommitInfo()), user, tags));
  }

  /** The same actions, with a user added to the description that they have. */
  public static CloseableIterator<Row> sign(CloseableIterator<Row> actions, String user) {
    return replaceInfo(actions, info -> signed(info, user, Map.of()));
  }

  private static CloseableIterator<Row> replaceInfo(
      CloseableIterator<Row> actions, UnaryOperator<Row> replacement) {
    return actions.map(
        action -> {
          int info = action.getSchema().indexOf("commitInfo");
          return info < 0 || action.isNullAt(info)
              ? action
              : new GenericRow(ACTION, Map.of(0, replacement.apply(action.getStruct(info))));
        });
  }

  private Row row(CommitInfo kernels) {
    return new CommitInfo(
            kernels.getInCommitTimestamp(),
            kernels.getTimestamp(),
            kernels.getEngineInfo(),
            Optional.of(operation),
            parameters,
            kernels.getIsBlindAppend(),
            kernels.getTxnId(),
            metrics)
        .toRow();
  }

  private static Row signed(Row info, String user, Map<String, String> tags) {
    return new DelegateRow(info, Map.of()) {
      @Override
      public StructType getSchema() {
        return INFO;
      }

      @Override
      public boolean isNullAt(int ordinal) {
        return isTags(ordinal) ? tags.isEmpty() : !isUser(ordinal) && super.isNullAt(ordinal);
      }

      @Override
      public MapValue getMap(int ordinal) {
        return isTags(ordinal) ? VectorUtils.stringStringMapValue(tags) : super.getMap(ordinal);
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

  private static boolean isTags(int ordinal) {
    return ordinal == CommitInfo.FULL_SCHEMA.length() + 1;
  }
}
