package dev.tarn.json.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.ModelJson;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A request to create or change a Delta table, as it passes through the core to the format. It is
 * in the terms of Delta's own catalog API, or a protocol has translated it into Tarn's.
 */
public sealed interface DeltaRequest {
  /** A body of {@code /delta/v1}, as its client sent it. */
  record V1(Fields body) implements DeltaRequest {}

  /** A request in the terms of Tarn's model. */
  sealed interface Translated extends DeltaRequest {}

  /** Creates a table that was staged, and whose client has written its first version. */
  record CreateStaged(TableDefinition table) implements Translated {}

  /**
   * Adds a commit to a catalog-managed table, or reports that commits are published, or both.
   *
   * @param published the version up to which commits are now in the log's folder
   */
  record Ratify(
      UUID tableId,
      @Nullable RatifiedCommit commit,
      @Nullable Description description,
      @Nullable Conversion conversion,
      @Nullable Long published)
      implements Translated {}

  /** What a commit makes of a table's description. A part that is null or empty stays as it is. */
  record Description(
      List<Column> columns,
      Layout layout,
      @Nullable String comment,
      Map<String, String> properties) {
    public TableDefinition appliedTo(TableDefinition table) {
      return new TableDefinition(
          table.format(),
          table.location(),
          columns.isEmpty() ? table.columns() : columns,
          columns.isEmpty() ? table.layout() : layout,
          comment == null ? table.comment() : comment,
          properties.isEmpty() ? table.properties() : properties);
    }
  }

  /**
   * The Iceberg metadata that a table's writer made of one of its versions.
   *
   * @param base the version whose conversion this one built on
   */
  record Conversion(String location, long version, long timestamp, @Nullable Long base) {}

  static DeltaRequest parse(String text) {
    Fields request = Fields.of(Json.parse(text.getBytes(UTF_8), "The request"), "");
    JsonNode body = request.value("body");
    return request.choice("api", List.of("V1", "MODEL")).equals("V1")
        ? new V1(Fields.of(body, ""))
        : ModelJson.read(body, Translated.class);
  }

  default String text() {
    return (this instanceof V1 given
            ? Json.object().put("api", "V1").set("body", given.body().node())
            : Json.object().put("api", "MODEL").set("body", ModelJson.write(this)))
        .toString();
  }
}
