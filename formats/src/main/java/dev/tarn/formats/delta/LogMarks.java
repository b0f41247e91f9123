package dev.tarn.formats.delta;

import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;

/**
 * What is stored with a table about the log that it was last read from. The keys are part of the
 * store's format.
 */
record LogMarks(Map<String, String> marks) {
  private static final String VERSION = "version";
  private static final String STAMP = "stamp";
  private static final String DESCRIBED = "described";
  private static final String PROPERTY = "property.";

  static LogMarks of(LoggedTable table, String stamp) {
    Map<String, String> marks = new HashMap<>();
    marks.put(VERSION, Long.toString(table.version()));
    marks.put(STAMP, stamp);
    if (table.description() != null) {
      marks.put(DESCRIBED, "");
    }
    table.configuration().keySet().forEach(key -> marks.put(PROPERTY + key, ""));
    return new LogMarks(marks);
  }

  /**
   * Whether the log is as it was. The stamp shows a log that was cleaned up or made anew, where the
   * next commit may be absent. The next commit shows a write within one tick of the file system's
   * clock, which leaves the stamp as it was.
   */
  boolean areCurrent(String stamp, LogFolder folder) {
    String version = marks.get(VERSION);
    return version != null
        && stamp.equals(marks.get(STAMP))
        && !Files.exists(folder.commit(Long.parseLong(version) + 1));
  }

  /** Whether the table's comment came from the log, and so goes when the log drops it. */
  boolean suppliedComment() {
    return marks.containsKey(DESCRIBED);
  }

  /** Whether a property came from the log, and so goes when the log drops it. */
  boolean suppliedProperty(String key) {
    return marks.containsKey(PROPERTY + key);
  }
}
