package dev.tarn.json.paimon;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.Representation;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Views, to and from the JSON of Paimon's. A Paimon view has a query for engines that have no
 * dialect of their own, which Tarn keeps as the dialect {@code query}. For a view without that
 * dialect, the first serves.
 */
public final class PaimonViews {
  private static final String DEFAULT = "query";

  private PaimonViews() {}

  public static ViewDefinition read(Fields schema) {
    List<Representation> representations =
        new ArrayList<>(List.of(new Representation(DEFAULT, schema.text("query"))));
    schema
        .properties("dialects")
        .forEach((dialect, sql) -> representations.add(new Representation(dialect, sql)));
    return new ViewDefinition(
        Query.of(PaimonTypes.read(schema, "fields"), representations),
        schema.optionalText("comment"),
        schema.properties("options"));
  }

  /**
   * The view's schema.
   *
   * @throws InvalidArgumentException if Paimon has no type for one of its columns
   */
  public static ObjectNode write(ViewDefinition view) {
    Query query = view.query();
    ObjectNode schema =
        Json.object()
            .put("query", query.in(DEFAULT).orElse(query.representations().get(0)).sql())
            .put("comment", view.comment());
    schema.set("fields", PaimonTypes.describe(query.columns()));
    schema.set("dialects", Json.object(dialects(query)));
    return schema.set("options", Json.object(view.properties()));
  }

  /** The SQL by dialect, without the default. */
  public static Map<String, String> dialects(Query query) {
    Map<String, String> dialects = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    query.representations().forEach(each -> dialects.put(each.dialect(), each.sql()));
    dialects.remove(DEFAULT);
    return dialects;
  }
}
