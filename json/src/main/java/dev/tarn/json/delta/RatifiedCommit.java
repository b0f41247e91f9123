package dev.tarn.json.delta;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * A version of a catalog-managed Delta table, and the staged file that holds it.
 *
 * @param fileName a name within {@code _delta_log/_staged_commits}
 */
public record RatifiedCommit(
    long version, long timestamp, String fileName, long fileSize, long fileModified) {
  private static final Pattern FILE_NAME = Pattern.compile("(?!\\.+$)[^/\\\\\\p{Cntrl}]{1,255}");

  public static RatifiedCommit read(Fields json) {
    return read(json, UnaryOperator.identity());
  }

  /** Reads a commit whose fields are named as {@code spell} makes of Delta's own names. */
  public static RatifiedCommit read(Fields json, UnaryOperator<String> spell) {
    String fileName = json.text(spell.apply("file-name"));
    if (!FILE_NAME.matcher(fileName).matches()) {
      throw json.invalid(
          spell.apply("file-name"),
          "must be the name of a file in _delta_log/_staged_commits, and not a path");
    }
    return new RatifiedCommit(
        positive(json, "version"),
        positive(json, "timestamp"),
        fileName,
        positive(json, spell.apply("file-size")),
        positive(json, spell.apply("file-modification-timestamp")));
  }

  public ObjectNode json() {
    return json(UnaryOperator.identity());
  }

  public ObjectNode json(UnaryOperator<String> spell) {
    return Json.object()
        .put("version", version)
        .put("timestamp", timestamp)
        .put(spell.apply("file-name"), fileName)
        .put(spell.apply("file-size"), fileSize)
        .put(spell.apply("file-modification-timestamp"), fileModified);
  }

  private static long positive(Fields json, String field) {
    if (json.longInteger(field) <= 0) {
      throw json.invalid(field, "must be positive");
    }
    return json.longInteger(field);
  }
}
