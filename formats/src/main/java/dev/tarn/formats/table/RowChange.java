package dev.tarn.formats.table;

/** What became of a row. A commit is told of those that go before those that come. */
public enum RowChange {
  DELETE,
  /** The values that an updated row had. */
  UPDATE_BEFORE,
  /** The values that it gets. */
  UPDATE_AFTER,
  INSERT;

  /** Whether the table no longer has the row. */
  public boolean takesOut() {
    return this == DELETE || this == UPDATE_BEFORE;
  }
}
