package dev.tarn.engine.maintenance;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.TableInfo;
import dev.tarn.formats.table.Cleanup;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Which of the files that no version names are a table's to delete. Paths are relative. */
record Litter(TableInfo table, Cleanup cleanup) {
  /** What Tarn's own writers stage a file as, or in. */
  private static final Pattern DRAFT =
      Pattern.compile("(?:.*/)?\\.\\p{XDigit}{8}-[-\\p{XDigit}]{27}\\.tmp(?:/.*)?");

  private static final Pattern TABLE_FILE =
      Pattern.compile(
          "(?:.*/)?(?:[^/]*\\.(?:parquet|orc|avro|puffin|stats|index|tmp|metadata\\.json(?:\\.gz)?)"
              + "|deletion_vector_[^/]*\\.bin|(?:manifest|index|stat)-[^/.]*)");

  /** The folder of a Delta, Iceberg, Paimon or Hudi table, and the file that gives it away. */
  private static final Pattern LANDMARK =
      Pattern.compile(
          "(|.*/)(_delta_log/.*|metadata/[^/]*\\.metadata\\.json(?:\\.gz)?|schema/schema-\\d+|\\.hoodie/.*)");

  /** An external table's folder may also hold its owner's own files. */
  boolean includes(String path) {
    return DRAFT.matcher(path).matches()
        || (cleanup.isLitter(path) && (table.managed() || TABLE_FILE.matcher(path).matches()));
  }

  /**
   * The subfolder that a file shows to hold another table, with a slash at its end.
   *
   * @throws UnsupportedException if that is the table's own folder
   */
  Optional<String> otherTableAt(String path) {
    Matcher landmark = LANDMARK.matcher(path);
    if (!landmark.matches()) {
      return Optional.empty();
    }
    String folder = landmark.group(1);
    if (folder.isEmpty()) {
      requireOwn(landmark.group(2));
    }
    return Optional.of(folder)
        .filter(found -> !found.isEmpty())
        .filter(found -> !(isFormat("paimon") && found.matches("branch/branch-[^/]*/")));
  }

  /**
   * Delta and Paimon writers may keep Iceberg metadata of their table, which their formats follow.
   */
  private void requireOwn(String landmark) {
    if (!landmark.startsWith("metadata/")
        && !(landmark.startsWith("_delta_log/") && isFormat("delta"))
        && !(landmark.startsWith("schema/") && isFormat("paimon"))) {
      throw new UnsupportedException(
          "its folder also holds a table of another format, which may need the same files; if that is no longer used, delete %s"
              .formatted(landmark.substring(0, landmark.indexOf('/'))));
    }
  }

  private boolean isFormat(String format) {
    return table.format().equalsIgnoreCase(format);
  }
}
