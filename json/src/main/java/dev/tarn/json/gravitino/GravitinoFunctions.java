package dev.tarn.json.gravitino;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.function.FunctionDefinition;
import dev.tarn.api.function.Implementation;
import dev.tarn.api.function.Overload;
import dev.tarn.api.type.Column;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Functions, to and from Gravitino's JSON. Its clients fail on an engine or a language that they do
 * not know, so such implementations are left out.
 */
public final class GravitinoFunctions {
  private static final List<String> ENGINES = List.of("spark", "trino");
  private static final List<String> RESOURCES = List.of("jar", "file", "archive");

  private GravitinoFunctions() {}

  public static FunctionDefinition read(Fields body) {
    FunctionDefinition.Kind kind = body.choice("functionType", FunctionDefinition.Kind.class);
    String result = kind == FunctionDefinition.Kind.TABLE ? "returnColumns" : "returnType";
    body.objects("definitions").forEach(definition -> definition.value(result));
    return new FunctionDefinition(
        kind,
        body.flag("deterministic", false),
        body.objects("definitions").stream().map(GravitinoFunctions::overload).toList(),
        body.optionalText("comment"),
        Map.of());
  }

  public static Overload overload(Fields json) {
    return Overload.of(
        columns(json, "parameters"),
        json.has("returnType")
            ? List.of(Column.of(Overload.RESULT, GravitinoTypes.read(json, "returnType")))
            : columns(json, "returnColumns"),
        json.objects("impls").stream().map(GravitinoFunctions::implementation).toList());
  }

  public static List<Column> columns(Fields parent, String field) {
    return parent.objects(field).stream()
        .map(
            json ->
                Column.of(
                        json.text("name"),
                        GravitinoTypes.read(json, "dataType"),
                        json.optionalText("comment"))
                    .withDefaultValue(GravitinoColumns.optionalExpression(json, "defaultValue")))
        .toList();
  }

  public static Implementation implementation(Fields json) {
    String language = json.choice("language", List.of("sql", "java", "python"));
    List<Implementation.Resource> resources =
        !json.has("resources")
            ? List.of()
            : RESOURCES.stream()
                .flatMap(
                    type ->
                        json.object("resources").texts(type + "s").stream()
                            .map(uri -> new Implementation.Resource(type, uri)))
                .toList();
    return new Implementation(
        json.choice("runtime", ENGINES),
        language,
        language.equals("sql") ? json.text("sql") : json.optionalText("codeBlock"),
        language.equals("java") ? json.text("className") : json.optionalText("handler"),
        resources,
        json.properties("properties"));
  }

  /** Adds a function to what every object has. */
  public static JsonNode write(FunctionDefinition definition, ObjectNode object) {
    return object
        .put("functionType", definition.kind().name().toLowerCase(Locale.ROOT))
        .put("deterministic", definition.deterministic())
        .set(
            "definitions",
            Json.array(definition.overloads(), overload -> write(overload, definition.kind())));
  }

  private static JsonNode write(Overload overload, FunctionDefinition.Kind kind) {
    ObjectNode json =
        Json.object()
            .set("parameters", Json.array(overload.parameters(), GravitinoFunctions::write));
    if (kind == FunctionDefinition.Kind.TABLE) {
      json.set("returnColumns", Json.array(overload.results(), GravitinoFunctions::write));
    } else if (!overload.results().isEmpty()) {
      json.set("returnType", GravitinoTypes.write(overload.results().get(0).type()));
    }
    return json.set(
        "impls",
        Json.array(
            overload.implementations().stream().filter(GravitinoFunctions::canSay).toList(),
            GravitinoFunctions::write));
  }

  private static JsonNode write(Column column) {
    ObjectNode json =
        Json.object()
            .put("name", column.name())
            .put("comment", column.comment())
            .set("dataType", GravitinoTypes.write(column.type()));
    return column.defaultValue() == null
        ? json
        : json.set("defaultValue", GravitinoColumns.write(column.defaultValue()));
  }

  private static boolean canSay(Implementation implementation) {
    return ENGINES.contains(implementation.engine().toLowerCase(Locale.ROOT))
        && (implementation.isIn("python")
            || (implementation.isIn("sql") && implementation.code() != null)
            || (implementation.isIn("java") && implementation.entryPoint() != null));
  }

  private static JsonNode write(Implementation implementation) {
    ObjectNode json =
        Json.object()
            .put("language", implementation.language().toUpperCase(Locale.ROOT))
            .put("runtime", implementation.engine().toUpperCase(Locale.ROOT));
    if (implementation.isIn("sql")) {
      json.put("sql", implementation.code());
    } else if (implementation.isIn("java")) {
      json.put("className", implementation.entryPoint());
    } else {
      json.put("handler", implementation.entryPoint()).put("codeBlock", implementation.code());
    }
    ObjectNode resources = json.putObject("resources");
    RESOURCES.forEach(
        type ->
            resources.set(
                type + "s",
                Json.strings(
                    implementation.resources().stream()
                        .filter(resource -> resource.type().equalsIgnoreCase(type))
                        .map(Implementation.Resource::uri)
                        .toList())));
    return json.set("properties", Json.object(implementation.properties()));
  }
}
