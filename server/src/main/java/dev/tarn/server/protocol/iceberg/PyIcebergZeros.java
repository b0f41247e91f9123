package dev.tarn.server.protocol.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.Name;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.spi.Document;
import dev.tarn.json.Json;
import dev.tarn.server.http.Call;

/**
 * Where a file lacks a partition column, PyIceberg takes a partition value of zero or false for
 * none, and reads the column's default in its place. So for PyIceberg alone, a mirror gets that
 * value as its default. Other clients may refuse a default in this version of the format.
 */
final class PyIcebergZeros {
  private static final String NOTE = "tarn.mirror.zero-partitions";

  private PyIcebergZeros() {}

  static Document mend(Call call, Name name, Document table) {
    // The header comes second, since an answer that reads it is not cached.
    if (!table.text().contains(NOTE)
        || !requireNonNullElse(call.header("User-Agent"), "").startsWith("PyIceberg/")) {
      return table;
    }
    JsonNode metadata = Json.parse(table.text().getBytes(UTF_8), "The table's metadata");
    JsonNode zeros =
        Json.parse(
            metadata.path("properties").path(NOTE).asText("{}").getBytes(UTF_8),
            "The property " + NOTE);
    for (JsonNode field : metadata.at("/schemas/0/fields")) {
      JsonNode zero = zeros.get(field.path("id").asText());
      if (zero != null && zero.isNull()) {
        throw new UnsupportedException(
            "PyIceberg cannot tell zero or false from null in the partition column '%s' of %s, which has both. Read the table in its own format, or with another engine."
                .formatted(field.path("name").asText(), name.display()));
      }
      if (zero != null) {
        ((ObjectNode) field).set("initial-default", zero);
      }
    }
    return new Document(table.file(), metadata.toString());
  }
}
