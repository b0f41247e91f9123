package dev.tarn.json.unity;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.Representation;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import java.util.List;
import java.util.Map;

/**
 * A view's query in Unity's fields. Unity has one text, which is Spark's SQL or, for a metric view,
 * YAML. That is kept as a dialect of its own.
 */
public final class UnityViews {
  public static final String VIEW = "VIEW";
  public static final String METRIC_VIEW = "METRIC_VIEW";
  private static final String SPARK = "spark";
  private static final String METRICS = "metric-view";
  private static final String DEPENDENCIES = "view_dependencies";
  private static final String SPELLING = "unity." + DEPENDENCIES;

  private UnityViews() {}

  public static Query read(Fields json) {
    boolean metrics = json.choice("table_type", List.of(VIEW, METRIC_VIEW)).equals(METRIC_VIEW);
    return new Query(
        UnityColumns.readDeclared(json.objects("columns")),
        List.of(new Representation(metrics ? METRICS : SPARK, json.text("view_definition"))),
        null,
        List.of(),
        json.has(DEPENDENCIES)
            ? Map.of(SPELLING, json.object(DEPENDENCIES).node().toString())
            : Map.of());
  }

  /** A view with no SQL for Spark shows its first dialect. */
  static void write(Query query, ObjectNode json) {
    Representation shown = query.in(SPARK).orElse(query.representations().get(0));
    json.put("table_type", shown.dialect().equals(METRICS) ? METRIC_VIEW : VIEW)
        .put("view_definition", shown.sql());
    json.set("columns", UnityColumns.write(query.columns(), List.of()));
    json.set(
        DEPENDENCIES,
        Json.parse(
            query.spelling().getOrDefault(SPELLING, "null").getBytes(UTF_8),
            "A view's dependencies"));
  }
}
