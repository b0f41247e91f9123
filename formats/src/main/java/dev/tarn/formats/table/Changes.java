package dev.tarn.formats.table;

/** Whether a commit that has {@link Removal.Files} wants to be told which rows differ. */
public enum Changes {
  /** It takes only the rows that replace those of the files. */
  UNWANTED,
  /** It takes those rows, and the changes for the table's change feed. */
  BESIDE_ROWS,
  /** It changes rows by their key, so that it needs only the changes. */
  IN_PLACE_OF_ROWS
}
