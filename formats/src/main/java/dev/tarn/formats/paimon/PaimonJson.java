package dev.tarn.formats.paimon;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import java.util.List;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataField;
import org.apache.paimon.utils.JsonSerdeUtil;

/** Paimon's objects as JSON trees, by Paimon's own mapper. */
final class PaimonJson {
  private PaimonJson() {}

  static <T> T read(JsonNode json, Class<T> type) {
    return PaimonFailures.explained(
        () -> JsonSerdeUtil.OBJECT_MAPPER_INSTANCE.readValue(json.toString(), type));
  }

  static JsonNode write(Object value) {
    return parse(JsonSerdeUtil.toFlatJson(value));
  }

  static JsonNode parse(String text) {
    return Json.parse(text.getBytes(UTF_8), "Paimon's metadata");
  }

  /** A schema in which, unlike for Paimon's mapper, what is empty may be left out. */
  static Schema schema(Fields json) {
    List<DataField> fields =
        json.objects("fields").stream().map(field -> read(field.node(), DataField.class)).toList();
    return PaimonFailures.explained(
        () ->
            new Schema(
                fields,
                json.texts("partitionKeys"),
                json.texts("primaryKeys"),
                json.properties("options"),
                json.optionalText("comment")));
  }
}
