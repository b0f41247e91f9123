package dev.tarn.formats.table;

import java.util.Map;

/**
 * What a commit says of itself in its table's history.
 *
 * @param writtenRows all the rows that it writes
 * @param copiedRows those of them that it only carries over from the files that it removes
 */
public record CommitLabel(Operation operation, String user, long writtenRows, long copiedRows) {
  public static final String OPERATION = "tarn.operation";
  public static final String USER = "tarn.user";
  public static final String WRITTEN_ROWS = "tarn.written-rows";
  public static final String COPIED_ROWS = "tarn.copied-rows";

  /** For a format that has no fields of its own for these. */
  public Map<String, String> properties() {
    return Map.of(
        OPERATION, operation.name(),
        USER, user,
        WRITTEN_ROWS, Long.toString(writtenRows),
        COPIED_ROWS, Long.toString(copiedRows));
  }
}
