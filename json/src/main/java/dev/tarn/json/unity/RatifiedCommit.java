package dev.tarn.json.unity;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import java.util.regex.Pattern;

/**
 * A version of a catalog-managed Delta table, and the staged file that holds it.
 *
 * @param fileName a name within {@code _delta_log/_staged_commits}
 */
public record RatifiedCommit(
    long version, long timestamp, String fileName, long fileSize, long fileModified) {
  private static final Pattern FILE_NAME = Pattern.compile("(?!\\.+$)[^/\\\\\\p{Cntrl}]{1,255}");

  public static RatifiedCommit read(Fields json, DeltaRequest.Api api) {
    String fileName = json.text(api.spell("file-name"));
    if (!FILE_NAME.matcher(fileName).matches()) {
      throw json.invalid(
          api.spell("file-name"),
          "must be the name of a file in _delta_log/_staged_commits, and not a path");
    }
    return new RatifiedCommit(
        positive(json, "version"),
        positive(json, "timestamp"),
        fileName,
        positive(json, api.spell("file-size")),
        positive(json, api.spell("file-modification-timestamp")));
  }

  public ObjectNode json(DeltaRequest.Api api) {
    return Json.object()
        .put("version", version)
        .put("timestamp", timestamp)
        .put(api.spell("file-name"), fileName)
        .put(api.spell("file-size"), fileSize)
        .put(api.spell("file-modification-timestamp"), fileModified);
  }

  private static long positive(Fields json, String field) {
    if (json.longInteger(field) <= 0) {
      throw json.invalid(field, "must be positive");
    }
    return json.longInteger(field);
  }
}
