package dev.tarn.formats.delta;

import java.io.IOException;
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
  private static final String AWAITED = "awaited";
  private static final String AWAITED_AFTER = "awaited-after";
  private static final String AWAITED_LOG = "awaited-log";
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

  /** The version that was last seen, or -1. */
  long version() {
    return Long.parseLong(marks.getOrDefault(VERSION, "-1"));
  }

  /** Marks that have the next load read the log. */
  LogMarks outdated() {
    Map<String, String> outdated = new HashMap<>(marks);
    outdated.remove(VERSION);
    return new LogMarks(outdated);
  }

  /** The marks of a state that a commit with this id is to make. They are never current. */
  LogMarks awaiting(String commitId, long baseVersion) {
    Map<String, String> planned = new HashMap<>(marks);
    planned.remove(VERSION);
    planned.put(AWAITED, commitId);
    planned.put(AWAITED_AFTER, Long.toString(baseVersion));
    return new LogMarks(planned);
  }

  /** The marks of a table whose log is about to be started. They are never current. */
  static LogMarks awaitingLog() {
    return new LogMarks(Map.of(AWAITED_LOG, ""));
  }

  /** Whether the log has the awaited commit, which other writers may have delayed. */
  boolean arrivedIn(LogFolder folder) throws IOException {
    if (marks.containsKey(AWAITED_LOG)) {
      return folder.holdsTable();
    }
    String after = marks.get(AWAITED_AFTER);
    if (after == null || !folder.holdsTable()) {
      return false;
    }
    for (long version : folder.commitVersions()) {
      if (version <= Long.parseLong(after)) {
        break;
      }
      if (History.commitInfo(folder, folder.commit(version))
          .path("txnId")
          .asText()
          .equals(marks.get(AWAITED))) {
        return true;
      }
    }
    return false;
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
        && !folder.hasCommit(Long.parseLong(version) + 1);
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
