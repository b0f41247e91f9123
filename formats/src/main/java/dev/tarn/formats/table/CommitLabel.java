package dev.tarn.formats.table;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a commit says of itself in its table's history.
 *
 * @param writtenRows all the rows that it writes
 * @param copiedRows those of them that it only carries over from the files that it removes
 * @param removedRows the rows that it deletes or updates, if its writer has counted them
 */
public record CommitLabel(
    Operation operation,
    String user,
    long writtenRows,
    long copiedRows,
    @Nullable Long removedRows) {
  public static final String OPERATION = "tarn.operation";
  public static final String USER = "tarn.user";
  public static final String ADDED_ROWS = "tarn.added-rows";
  public static final String REMOVED_ROWS = "tarn.removed-rows";
  public static final String COPIED_ROWS = "tarn.copied-rows";

  /** For a format that has no fields of its own for these. */
  public Map<String, String> properties() {
    Map<String, String> properties = new HashMap<>();
    properties.put(OPERATION, operation.name());
    properties.put(USER, user);
    properties.put(ADDED_ROWS, Long.toString(writtenRows - copiedRows));
    properties.put(COPIED_ROWS, Long.toString(copiedRows));
    if (removedRows != null) {
      properties.put(REMOVED_ROWS, removedRows.toString());
    }
    return properties;
  }

  /** The counts among a commit's properties. */
  public static RowCounts counts(Map<String, String> properties) {
    return new RowCounts(
        RowCounts.parse(properties.get(ADDED_ROWS)), RowCounts.parse(properties.get(REMOVED_ROWS)));
  }
}
