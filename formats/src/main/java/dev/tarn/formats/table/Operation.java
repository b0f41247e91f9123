package dev.tarn.formats.table;

/** What the user asked of a commit, as the table's history shows it. */
public enum Operation {
  /** The first rows of a new table. */
  CREATE,
  APPEND,
  OVERWRITE,
  INSERT,
  UPDATE,
  DELETE,
  MERGE,
  RESTORE,
  /** The same rows in other files. */
  OPTIMIZE
}
