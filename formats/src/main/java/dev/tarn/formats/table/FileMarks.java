package dev.tarn.formats.table;

/** Hears what a table's versions name. Each file is a literal URL, in any spelling. */
public interface FileMarks {
  /** A version that stays needs the file, whatever else is said of it. */
  void needed(String file);

  /** A version that expires has named the file, so no writer is still to commit it. */
  void retired(String file);

  /** The file is an expiring version's own record, which {@link Expiry#commit} deletes. */
  void record(String file);
}
