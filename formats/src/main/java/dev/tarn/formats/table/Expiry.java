package dev.tarn.formats.table;

import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;

/** The versions that a vacuum is about to expire. */
public interface Expiry {
  /** How many they are. */
  long versions();

  /** The first version that stays, in a format that numbers them one after another. */
  OptionalLong oldestKept();

  /** Sentences on what keeps versions beyond the age. */
  List<String> notes();

  /** Marks the files of all versions. It fails if those of a kept one cannot be told. */
  void mark(FileMarks marks) throws IOException;

  /**
   * Expires them. Whatever brings one back has then either committed, or will fail.
   *
   * @param deletesFiles whether the vacuum goes on to delete files
   * @throws ConflictException if one of them is needed again
   */
  void commit(boolean deletesFiles) throws IOException;
}
