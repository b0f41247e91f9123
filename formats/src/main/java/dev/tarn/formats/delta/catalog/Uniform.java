package dev.tarn.formats.delta.catalog;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.delta.DeltaRequest;
import dev.tarn.storage.Location;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The Iceberg metadata that a table's writer made of one of its versions.
 *
 * @param base the version whose conversion this one built on
 */
record Uniform(Location file, long version, long timestamp, @Nullable Long base) {
  /** The key of the mark that holds the latest. It is part of the store's format. */
  static final String MARK = "uniform";

  private static final String FORMATS = "delta.universalFormat.enabledFormats";

  /** Reads the {@code uniform} field of a request, if it has one. */
  static @Nullable Uniform in(Fields request) {
    if (!request.has("uniform")) {
      return null;
    }
    Fields iceberg = request.object("uniform").object("iceberg");
    String base = "base-converted-delta-version";
    return new Uniform(
        Location.parse(iceberg.text("metadata-location")),
        iceberg.longInteger("converted-delta-version"),
        iceberg.longInteger("converted-delta-timestamp"),
        iceberg.has(base) ? Long.valueOf(iceberg.longInteger(base)) : null);
  }

  static Uniform of(DeltaRequest.Conversion conversion) {
    return new Uniform(
        Location.parse(conversion.location()),
        conversion.version(),
        conversion.timestamp(),
        conversion.base());
  }

  /**
   * A table that says it is readable as Iceberg needs a conversion of each version, and no other
   * has any.
   */
  static void check(@Nullable Uniform uniform, TableDefinition table) {
    boolean enabled =
        Arrays.stream(table.properties().getOrDefault(FORMATS, "").split(",", -1))
            .map(String::strip)
            .anyMatch("iceberg"::equals);
    if (enabled != (uniform != null)) {
      throw new InvalidArgumentException(
          (enabled
                  ? "The table's %s includes iceberg, so each commit needs 'uniform'. Write it with an engine that converts its metadata."
                  : "'uniform' is only for a table whose %s includes iceberg.")
              .formatted(FORMATS));
    }
    Location folder = Location.parse(requireNonNull(table.location()));
    if (uniform != null && (!folder.contains(uniform.file) || folder.equals(uniform.file))) {
      throw new InvalidArgumentException(
          "The Iceberg metadata %s must lie in the table's folder, %s."
              .formatted(uniform.file, folder));
    }
  }

  String text() {
    ObjectNode iceberg =
        Json.object()
            .put("metadata-location", file.toString())
            .put("converted-delta-version", version)
            .put("converted-delta-timestamp", timestamp);
    return Json.object()
        .set("iceberg", base == null ? iceberg : iceberg.put("base-converted-delta-version", base))
        .toString();
  }
}
