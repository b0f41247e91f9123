package dev.tarn.core.hive;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.Representation;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.json.Comments;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Trino keeps all of a view as JSON inside a comment, and gives the metastore a dummy column. */
final class TrinoViews {
  private static final Pattern ENCODED =
      Pattern.compile("/\\* Presto View: ([A-Za-z0-9+/=]+) \\*/");

  private TrinoViews() {}

  static boolean isEncoded(@Nullable String text) {
    return text != null && ENCODED.matcher(text).matches();
  }

  static ViewDefinition read(String name, String text) {
    try {
      byte[] decoded = Base64.getDecoder().decode(ENCODED.matcher(text).replaceFirst("$1"));
      Fields json = Fields.of(Json.parse(decoded, "Its definition"), "");
      List<Column> columns =
          json.objects("columns").stream()
              .map(
                  column ->
                      Column.of(
                          column.text("name"),
                          HiveTypes.read(column.text("type")),
                          column.optionalText("comment")))
              .toList();
      return new ViewDefinition(
          Query.of(columns, List.of(new Representation("trino", json.text("originalSql"))))
              .withDefaults(
                  json.optionalText("catalog"),
                  Stream.ofNullable(json.optionalText("schema")).toList()),
          json.optionalText("comment"),
          Map.of());
    } catch (InvalidArgumentException | IllegalArgumentException e) {
      throw new UnsupportedException(
          "Trino's view %s cannot be read: %s".formatted(name, e.getMessage()), e);
    }
  }

  /** It runs with its reader's rights, since Tarn's owner may be nobody in Trino. */
  static HiveTable write(ViewDefinition view, String sql, Map<String, String> own) {
    Query query = view.query();
    ObjectNode json =
        Json.object()
            .put("originalSql", sql)
            .put("comment", view.comment())
            .put("runAsInvoker", true);
    if (query.defaultCatalog() != null && query.defaultSchema().size() == 1) {
      json.put("catalog", query.defaultCatalog()).put("schema", query.defaultSchema().get(0));
    }
    json.set(
        "columns",
        Json.array(
            query.columns(),
            column ->
                Json.object()
                    .put("name", column.name())
                    .put("type", type(column.type()))
                    .put("comment", column.comment())));
    Map<String, String> parameters = new HashMap<>(own);
    parameters.put("presto_view", "true");
    parameters.put(Comments.PROPERTY, "Presto View");
    return new HiveTable(
        "",
        "",
        HiveTable.VIEW,
        HiveOrigin.NONE,
        HiveStorage.NONE.withColumns(List.of(new HiveColumn("dummy", "string", null))),
        List.of(),
        parameters,
        "/* Presto View: " + Base64.getEncoder().encodeToString(Json.bytes(json)) + " */",
        "/* Presto View */");
  }

  private static String type(Type type) {
    return switch (type.kind()) {
      case NULL -> "unknown";
      case BYTE -> "tinyint";
      case SHORT, UNSIGNED_BYTE -> "smallint";
      case INT, UNSIGNED_SHORT -> "integer";
      case LONG, UNSIGNED_INT -> "bigint";
      case UNSIGNED_LONG -> "decimal(20,0)";
      case FLOAT -> "real";
      case BOOLEAN, DOUBLE, DECIMAL, DATE, CHAR, VARCHAR, UUID -> HiveNames.fold(type.toString());
      case TIME -> "time(" + ((Type.Temporal) type).precision() + ")";
      case TIMESTAMP_NTZ -> "timestamp(" + ((Type.Temporal) type).precision() + ")";
      case TIMESTAMP -> "timestamp(" + ((Type.Temporal) type).precision() + ") with time zone";
      case INTERVAL_YEAR -> "interval year to month";
      case INTERVAL_DAY -> "interval day to second";
      case STRING -> "varchar";
      case BINARY, FIXED -> "varbinary";
      case VARIANT -> "json";
      case ARRAY -> "array(" + type(((Type.ArrayOf) type).element()) + ")";
      case MAP ->
          "map(" + type(((Type.MapOf) type).key()) + "," + type(((Type.MapOf) type).value()) + ")";
      case STRUCT ->
          ((Type.Struct) type)
              .fields().stream()
                  .map(
                      field ->
                          '"' + field.name().replace("\"", "\"\"") + "\" " + type(field.type()))
                  .collect(Collectors.joining(",", "row(", ")"));
      case UNION, EXTERNAL, UNPARSED -> type.toString();
    };
  }
}
