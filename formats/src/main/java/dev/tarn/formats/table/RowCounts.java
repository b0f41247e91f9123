package dev.tarn.formats.table;

import org.jspecify.annotations.Nullable;

/** The rows that a commit added and removed. A count is null if it cannot be told. */
public record RowCounts(@Nullable Long added, @Nullable Long removed) {
  public static final RowCounts UNKNOWN = new RowCounts(null, null);

  /** Of a commit that changes only files or metadata. */
  public static final RowCounts NONE = new RowCounts(0L, 0L);

  /** The count in a writer's text, if it is one. */
  public static @Nullable Long parse(@Nullable String text) {
    return text != null && text.matches("\\d{1,18}") ? Long.valueOf(text) : null;
  }

  /** Adds the net change of one file. */
  public RowCounts plus(long change) {
    return new RowCounts(sum(added, Math.max(change, 0)), sum(removed, Math.max(-change, 0)));
  }

  /**
   * The same, less the rows that the commit only carried from one file to another. A delete adds no
   * row, so whatever it writes is such.
   */
  public RowCounts lessCopied(String operation, @Nullable Long copied) {
    if (operation.equals(Operation.DELETE.name())) {
      return new RowCounts(0L, added == null ? null : sum(removed, -added));
    }
    return copied == null ? this : new RowCounts(sum(added, -copied), sum(removed, -copied));
  }

  /** A negative result means that the writer's figures do not agree. */
  private static @Nullable Long sum(@Nullable Long count, long more) {
    return count == null || count + more < 0 ? null : Long.valueOf(count + more);
  }
}
