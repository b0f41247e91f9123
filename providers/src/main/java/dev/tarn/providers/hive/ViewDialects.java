package dev.tarn.providers.hive;

import dev.tarn.api.Name;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.type.Column;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.Representation;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.json.Comments;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.Table;

/**
 * How engines keep views in a metastore, which has one text for each and no word for its dialect.
 * That is told by the parameters which the engine leaves.
 */
final class ViewDialects {
  private static final List<String> WRITABLE = List.of("hive", "spark", "flink");

  /** Says the dialect of a view that has none of its engine's parameters. */
  private static final String DIALECT = "tarn.view.dialect";

  private static final String SPARK_SCHEMA = "view.default.database";
  private static final String SPARK_PARTS = "view.catalogAndNamespace.";

  /**
   * Spark trusts these above the metastore's columns, so they must go with the query they describe.
   */
  private static final Pattern SPARK_COLUMNS =
      Pattern.compile("view\\.query\\.out\\..*|spark\\.sql\\.sources\\.schema.*");

  private static final Pattern TRINO = Pattern.compile("/\\* Presto View: ([A-Za-z0-9+/=]+) \\*/");

  private ViewDialects() {}

  static boolean isTrinos(Table view) {
    return TRINO.matcher(String.valueOf(view.getViewOriginalText())).matches();
  }

  static ViewDefinition read(Name name, Table view) {
    String text =
        view.getViewOriginalText() != null
            ? view.getViewOriginalText()
            : view.getViewExpandedText();
    if (text == null || text.isBlank()) {
      throw new UnsupportedException(
          "The metastore has no SQL for the view %s.".formatted(name.display()));
    }
    Matcher trino = TRINO.matcher(text);
    if (trino.matches()) {
      return trinos(name, trino.group(1));
    }
    Map<String, String> parameters = Parameters.of(view);
    String dialect = engineOf(parameters).orElse(parameters.getOrDefault(DIALECT, "hive"));
    List<String> parts =
        Stream.iterate(0, i -> i + 1)
            .map(i -> parameters.get(SPARK_PARTS + "part." + i))
            .takeWhile(Objects::nonNull)
            .toList();
    Query query =
        Query.of(
            HiveTypes.columns(view.getSd().getCols()), List.of(new Representation(dialect, text)));
    Map<String, String> properties = Comments.without(parameters);
    properties.keySet().removeIf(ViewDialects::isDerived);
    return new ViewDefinition(
        parts.isEmpty()
            ? query.withDefaults(null, Stream.ofNullable(parameters.get(SPARK_SCHEMA)).toList())
            : query.withDefaults(parts.get(0), parts.subList(1, parts.size())),
        Comments.in(parameters),
        properties);
  }

  static void writeQuery(Table view, Query query) {
    String sql = only(query).sql();
    view.setViewOriginalText(sql);
    view.setViewExpandedText(sql);
    // Whether a view's column has nulls follows from its query, and no engine is told.
    view.getSd()
        .setCols(
            HiveTypes.fields(
                query.columns().stream().map(column -> column.withNullable(true)).toList()));
    view.getParameters().keySet().removeIf(SPARK_COLUMNS.asMatchPredicate());
  }

  static void writeParameters(Table view, ViewDefinition definition) {
    Query query = definition.query();
    String dialect = only(query).dialect().toLowerCase(Locale.ROOT);
    Map<String, String> parameters = Comments.with(definition.comment(), definition.properties());
    parameters.keySet().removeIf(ViewDialects::isDerived);
    String engine = engineOf(parameters).orElse(null);
    if (engine != null && !engine.equals(dialect)) {
      throw new InvalidArgumentException(
          "The view's properties mark it as %s's, but its dialect is %s. Remove the properties that start with '%s.'."
              .formatted(engine, dialect, engine));
    }
    if (engine == null && !dialect.equals("hive")) {
      parameters.put(DIALECT, dialect);
    }
    if (!dialect.equals("spark")
        && (query.defaultCatalog() != null || !query.defaultSchema().isEmpty())) {
      throw new InvalidArgumentException(
          "A %s view in a Hive catalog has no default catalog or schema. Leave both out, and qualify the names in its SQL."
              .formatted(dialect));
    }
    writeDefaults(query, parameters);
    view.setParameters(parameters);
  }

  private static void writeDefaults(Query query, Map<String, String> parameters) {
    if (query.defaultCatalog() == null && query.defaultSchema().size() <= 1) {
      query.defaultSchema().forEach(schema -> parameters.put(SPARK_SCHEMA, schema));
      return;
    }
    if (query.defaultCatalog() == null) {
      throw new InvalidArgumentException(
          "A spark view with a nested default schema needs a default catalog too.");
    }
    List<String> parts =
        Stream.concat(Stream.of(query.defaultCatalog()), query.defaultSchema().stream()).toList();
    parameters.put(SPARK_PARTS + "numParts", Integer.toString(parts.size()));
    for (int i = 0; i < parts.size(); i++) {
      parameters.put(SPARK_PARTS + "part." + i, parts.get(i));
    }
  }

  private static Representation only(Query query) {
    if (query.representations().size() != 1) {
      throw new InvalidArgumentException(
          "A view in a Hive catalog has its SQL in exactly one dialect.");
    }
    Representation only = query.representations().get(0);
    if (!WRITABLE.contains(only.dialect().toLowerCase(Locale.ROOT))) {
      throw new UnsupportedException(
          "A Hive catalog cannot store a %s view. Use one of the dialects %s."
              .formatted(only.dialect(), String.join(", ", WRITABLE)));
    }
    return only;
  }

  private static Optional<String> engineOf(Map<String, String> parameters) {
    if (parameters.containsKey("spark.sql.create.version")) {
      return Optional.of("spark");
    }
    return parameters.keySet().stream()
        .filter(key -> key.startsWith("flink."))
        .findAny()
        .map(key -> "flink");
  }

  private static boolean isDerived(String key) {
    return key.equals(Parameters.CHANGED_AT)
        || key.equals(DIALECT)
        || key.equals(SPARK_SCHEMA)
        || key.startsWith(SPARK_PARTS);
  }

  /** Trino keeps all of a view as JSON inside a comment, and gives the metastore a dummy column. */
  private static ViewDefinition trinos(Name name, String encoded) {
    try {
      Fields json =
          Fields.of(Json.parse(Base64.getDecoder().decode(encoded), "Its definition"), "");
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
          "Trino's view %s cannot be read: %s".formatted(name.display(), e.getMessage()), e);
    }
  }
}
