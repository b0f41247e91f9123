package dev.tarn.json.unity;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import java.util.Optional;

/**
 * A request to create or change a Delta table, as it passes through the core to the format.
 *
 * @param body as its client sent it
 */
public record DeltaRequest(Api api, Fields body) {
  /** Which of Unity Catalog's two APIs a body is written for. */
  public enum Api {
    /** {@code /tables} and {@code /delta/preview/commits}. */
    CLASSIC,
    /** {@code /delta/v1}. */
    V1;

    /** This API's word for a field that both have, given with hyphens. */
    public String spell(String field) {
      return this == V1 ? field : field.replace('-', '_');
    }
  }

  public static DeltaRequest parse(String text) {
    Fields request = Fields.of(Json.parse(text.getBytes(UTF_8), "The request"), "");
    return new DeltaRequest(request.choice("api", Api.class), Fields.of(request.value("body"), ""));
  }

  /** The location that a request gives a new table, unless it says that Tarn chose it. */
  public Optional<String> externalLocation() {
    return "MANAGED".equalsIgnoreCase(body.optionalText(api.spell("table-type")))
        ? Optional.empty()
        : Optional.ofNullable(body.optionalText(api == Api.V1 ? "location" : "storage_location"));
  }

  public String text() {
    return Json.object().put("api", api.name()).set("body", body.node()).toString();
  }
}
