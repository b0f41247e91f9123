package dev.tarn.core.hive;

import dev.tarn.api.Name;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.Representation;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.api.view.ViewInfo;
import dev.tarn.json.Comments;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A metastore's view as one of Tarn's, and back. A metastore has one text for each and no word for
 * its dialect. That is told by the parameters which the engine leaves.
 */
public final class ViewMapping {
  /** Those that a metastore's view can have, from the most to the least preferred. */
  private static final List<String> DIALECTS = List.of("spark", "hive", "trino", "flink");

  /** Where a query keeps the view that it was read from, if writing it would give another. */
  private static final String SPELLING = "hive.view";

  /** Says the dialect of a view that has none of its engine's parameters. */
  private static final String DIALECT = "tarn.view.dialect";

  private static final String SPARK_SCHEMA = "view.default.database";
  private static final String SPARK_PARTS = "view.catalogAndNamespace.";

  /**
   * Spark trusts these above the metastore's columns, so they must go with the query they describe.
   */
  private static final Pattern SPARK_COLUMNS =
      Pattern.compile("view\\.query\\.out\\..*|spark\\.sql\\.sources\\.schema.*");

  private ViewMapping() {}

  public static boolean isTrinos(HiveTable view) {
    return TrinoViews.isEncoded(view.originalText());
  }

  /** As a federated catalog shows it. {@link #toHive} gives back the same texts and parameters. */
  public static ViewDefinition describe(HiveTable view) {
    ViewDefinition read = read(view);
    Map<String, String> rest = new HashMap<>(view.parameters());
    rest.keySet().removeAll(read.properties().keySet());
    rest.remove(HiveProperties.CHANGED_AT);
    if (!isTrinos(view)) {
      rest.remove(Comments.PROPERTY);
    }
    HiveTable kept = unnamed(view, rest);
    Query query = read.query();
    HiveTable written = write(read, query.representations().get(0));
    Map<String, String> all = new HashMap<>(view.parameters());
    all.remove(HiveProperties.CHANGED_AT);
    if (written.equals(unnamed(view, all))) {
      return read;
    }
    return new ViewDefinition(
        new Query(
            query.columns(),
            query.representations(),
            query.defaultCatalog(),
            query.defaultSchema(),
            Map.of(SPELLING, HiveProperties.encode(kept))),
        read.comment(),
        read.properties());
  }

  /** What creates it in a native catalog, with its owner and times. */
  public static ViewDefinition toNative(HiveTable view) {
    if (view.kind() != HiveTable.Kind.VIEW) {
      throw new UnsupportedException(
          "%s.%s is a materialized view or one of Iceberg's, whose SQL a metastore does not hold. Create it through Iceberg's REST protocol."
              .formatted(view.database(), view.name()));
    }
    ViewDefinition described = describe(view);
    Map<String, String> properties = view.origin().addedTo(described.properties());
    properties.compute(HiveProperties.CHANGED_AT, (key, none) -> view.parameters().get(key));
    return new ViewDefinition(described.query(), described.comment(), properties);
  }

  /**
   * A native view, as it was stored if a metastore's client made it, and else in its best dialect.
   */
  public static HiveTable toHive(ViewInfo view) {
    Query query = view.query();
    Representation best =
        DIALECTS.stream()
            .flatMap(dialect -> query.in(dialect).stream())
            .findFirst()
            .orElse(query.representations().get(0));
    HiveTable written =
        named(
            view.name(),
            spelled(view.definition()).orElseGet(() -> write(view.definition(), best)));
    Map<String, String> parameters = new HashMap<>(written.parameters());
    parameters.put(
        HiveProperties.CHANGED_AT,
        view.properties()
            .getOrDefault(
                HiveProperties.CHANGED_AT,
                Long.toString(view.audit().updatedAt().getEpochSecond())));
    return written
        .withParameters(parameters)
        .withOrigin(HiveOrigin.in(view.properties(), HiveOrigin.of(view.audit())));
  }

  /** A view to store in a metastore, which must hold all of it. */
  public static HiveTable create(Name name, ViewDefinition view) {
    Query query = view.query();
    if (query.representations().size() != 1) {
      throw new InvalidArgumentException(
          "A view in a Hive catalog has its SQL in exactly one dialect.");
    }
    Representation only = query.representations().get(0);
    String dialect = HiveNames.fold(only.dialect());
    if (!DIALECTS.contains(dialect) || dialect.equals("trino")) {
      throw new UnsupportedException(
          "A Hive catalog cannot store a %s view. Use one of the dialects hive, spark, flink."
              .formatted(only.dialect()));
    }
    String engine = engineOf(view.properties()).orElse(dialect);
    if (!engine.equals(dialect)) {
      throw new InvalidArgumentException(
          "The view's properties mark it as %s's, but its dialect is %s. Remove the properties that start with '%s.'."
              .formatted(engine, dialect, engine));
    }
    if (!dialect.equals("spark")
        && (query.defaultCatalog() != null || !query.defaultSchema().isEmpty())) {
      throw new InvalidArgumentException(
          "A %s view in a Hive catalog has no default catalog or schema. Leave both out, and qualify the names in its SQL."
              .formatted(dialect));
    }
    if (query.defaultCatalog() == null && query.defaultSchema().size() > 1) {
      throw new InvalidArgumentException(
          "A spark view with a nested default schema needs a default catalog too.");
    }
    // Whether a view's column has nulls follows from its query, and no engine is told.
    List<HiveColumn> columns =
        HiveTypes.fields(
            query.columns().stream()
                .map(column -> column.nullable() ? column : column.withNullable(true))
                .toList());
    HiveTable written = write(view, only);
    return named(
        name, spelled(view).orElse(written.withStorage(written.storage().withColumns(columns))));
  }

  private static ViewDefinition read(HiveTable view) {
    String name = view.database() + "." + view.name();
    String text = view.originalText() != null ? view.originalText() : view.expandedText();
    if (text == null || text.isBlank()) {
      throw new UnsupportedException("The metastore has no SQL for the view %s.".formatted(name));
    }
    if (TrinoViews.isEncoded(text)) {
      return TrinoViews.read(name, text);
    }
    Map<String, String> parameters = view.parameters();
    String dialect = engineOf(parameters).orElse(parameters.getOrDefault(DIALECT, "hive"));
    List<String> parts = SparkProperties.numbered(parameters, SPARK_PARTS + "part.");
    List<HiveColumn> columns =
        Stream.concat(view.storage().columns().stream(), view.partitionKeys().stream()).toList();
    Query query = Query.of(HiveTypes.columns(columns), List.of(new Representation(dialect, text)));
    Map<String, String> properties = Comments.without(parameters);
    properties.keySet().removeIf(ViewMapping::isDerived);
    return new ViewDefinition(
        parts.isEmpty()
            ? query.withDefaults(null, Stream.ofNullable(parameters.get(SPARK_SCHEMA)).toList())
            : query.withDefaults(parts.get(0), parts.subList(1, parts.size())),
        Comments.in(parameters),
        properties);
  }

  /** The view that a query was read from, unless the query has changed since. */
  private static Optional<HiveTable> spelled(ViewDefinition view) {
    return HiveProperties.decode(view.query().spelling(), SPELLING, HiveTable.class)
        .map(
            kept -> {
              Map<String, String> parameters = own(view);
              parameters.putAll(kept.parameters());
              return kept.withParameters(parameters);
            })
        .filter(
            kept -> {
              ViewDefinition read = read(kept);
              return view.query().representations().containsAll(read.query().representations())
                  && view.query().columns().equals(read.query().columns())
                  && Objects.equals(view.comment(), read.comment());
            });
  }

  private static HiveTable write(ViewDefinition view, Representation sql) {
    Map<String, String> parameters = own(view);
    if (sql.dialect().equalsIgnoreCase("trino")) {
      return TrinoViews.write(view, sql.sql(), parameters);
    }
    parameters.keySet().removeIf(SPARK_COLUMNS.asMatchPredicate());
    parameters.putAll(derived(view, sql));
    HiveStorage storage =
        HiveStorage.of(
            HiveTypes.nearest(view.query().columns()),
            null,
            FileFormat.SEQUENCEFILE.input,
            FileFormat.SEQUENCEFILE.output,
            HiveStorage.SerDe.NONE);
    return new HiveTable(
        "",
        "",
        HiveTable.VIEW,
        HiveOrigin.NONE,
        storage,
        List.of(),
        parameters,
        sql.sql(),
        sql.sql());
  }

  private static Map<String, String> own(ViewDefinition view) {
    Map<String, String> parameters = Comments.with(view.comment(), view.properties());
    parameters.keySet().removeIf(key -> isDerived(key) || HiveOrigin.KEYS.contains(key));
    return parameters;
  }

  private static Map<String, String> derived(ViewDefinition view, Representation sql) {
    Map<String, String> parameters = new HashMap<>();
    String dialect = HiveNames.fold(sql.dialect());
    if (engineOf(view.properties()).isEmpty() && !dialect.equals("hive")) {
      parameters.put(DIALECT, dialect);
    }
    Query query = view.query();
    if (!dialect.equals("spark")) {
      return parameters;
    }
    if (query.defaultCatalog() == null) {
      query.defaultSchema().forEach(schema -> parameters.put(SPARK_SCHEMA, schema));
      return parameters;
    }
    List<String> parts =
        Stream.concat(Stream.of(query.defaultCatalog()), query.defaultSchema().stream()).toList();
    parameters.put(SPARK_PARTS + "numParts", Integer.toString(parts.size()));
    for (int i = 0; i < parts.size(); i++) {
      parameters.put(SPARK_PARTS + "part." + i, parts.get(i));
    }
    return parameters;
  }

  private static HiveTable named(Name name, HiveTable view) {
    return new HiveTable(
        HiveNames.fold(name.parent().last()),
        HiveNames.fold(name.last()),
        view.type(),
        view.origin(),
        view.storage(),
        view.partitionKeys(),
        view.parameters(),
        view.originalText(),
        view.expandedText());
  }

  private static HiveTable unnamed(HiveTable view, Map<String, String> parameters) {
    return new HiveTable(
        "",
        "",
        view.type(),
        HiveOrigin.NONE,
        view.storage(),
        view.partitionKeys(),
        parameters,
        view.originalText(),
        view.expandedText());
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
    return key.equals(HiveProperties.CHANGED_AT)
        || key.equals(DIALECT)
        || key.equals(SPARK_SCHEMA)
        || key.startsWith(SPARK_PARTS);
  }
}
