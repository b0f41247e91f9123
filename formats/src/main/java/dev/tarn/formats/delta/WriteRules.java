package dev.tarn.formats.delta;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import io.delta.kernel.Snapshot;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.Map;

/** The rules that a table may set for its rows, and that keep Tarn from writing them. */
final class WriteRules {
  private static final String CONSTRAINT = "delta.constraints.";
  private static final Map<String, String> COLUMN_RULES =
      Map.of(
          "delta.generationExpression", "is generated",
          "delta.identity.start", "is an identity column",
          "delta.invariants", "has an invariant");

  private WriteRules() {}

  static void refuseUnenforceable(Snapshot snapshot) {
    snapshot
        .getTableProperties()
        .forEach(
            (key, condition) -> {
              if (key.regionMatches(true, 0, CONSTRAINT, 0, CONSTRAINT.length())) {
                throw refusal(
                    "it has the CHECK constraint %s (%s)"
                        .formatted(key.substring(CONSTRAINT.length()), condition));
              }
            });
    refuseColumnRules("", snapshot.getSchema());
  }

  static void requireReplaceable(Snapshot snapshot) {
    if (isOn(snapshot, "delta.appendOnly")) {
      throw new InvalidArgumentException(
          "it is append-only; remove the property delta.appendOnly to replace its rows");
    }
  }

  /** What a table records about its rows, which a change of some has to keep right. */
  record Tracking(boolean changeFeed, boolean rowIds) {
    static final Tracking NONE = new Tracking(false, false);

    static Tracking of(Snapshot snapshot) {
      return new Tracking(
          isOn(snapshot, "delta.enableChangeDataFeed"), isOn(snapshot, "delta.enableRowTracking"));
    }
  }

  private static boolean isOn(Snapshot snapshot, String property) {
    return Boolean.parseBoolean(snapshot.getTableProperties().get(property));
  }

  private static void refuseColumnRules(String prefix, StructType struct) {
    for (StructField field : struct.fields()) {
      String path = prefix + field.getName();
      COLUMN_RULES.forEach(
          (key, rule) -> {
            if (field.getMetadata().contains(key)) {
              throw refusal("column " + path + " " + rule);
            }
          });
      if (field.getDataType() instanceof StructType nested) {
        refuseColumnRules(path + ".", nested);
      }
    }
  }

  private static UnsupportedException refusal(String rule) {
    return new UnsupportedException(
        rule + ", which Tarn cannot enforce; write to it with an engine such as Spark");
  }
}
