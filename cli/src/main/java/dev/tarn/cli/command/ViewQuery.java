package dev.tarn.cli.command;

import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.type.Column;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.Representation;
import dev.tarn.cli.console.UsageException;
import dev.tarn.engine.ddl.ColumnParser;
import dev.tarn.engine.sql.ViewQueries;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say what a view selects. */
final class ViewQuery {
  private static final String USUAL_DIALECT = "spark";

  @Option(
      names = "--columns",
      paramLabel = "COLUMNS",
      description =
          "The columns that the query gives, such as \"id LONG, total DECIMAL(10,2)\". Default for a new view: worked out.")
  private @Nullable String columns;

  @Option(
      names = "--sql",
      paramLabel = "SQL",
      description = "The query. Repeat it, each time with a --dialect, for several engines.")
  private List<String> texts = new ArrayList<>();

  @Option(
      names = "--dialect",
      paramLabel = "NAME",
      description = "Whose SQL it is, such as trino. Default: spark, or the view's only dialect.")
  private List<String> dialects = new ArrayList<>();

  @Option(
      names = "--default_catalog",
      paramLabel = "NAME",
      description = "Where the query's names are looked up. Default, or empty: the view's own.")
  private @Nullable String catalog;

  @Option(names = "--default_schema", paramLabel = "NAME", description = "The same for the schema.")
  private @Nullable String schema;

  boolean isEmpty() {
    return columns == null
        && texts.isEmpty()
        && dialects.isEmpty()
        && catalog == null
        && schema == null;
  }

  /** The query that the flags describe by themselves. */
  Query whole() {
    if (texts.isEmpty()) {
      throw new UsageException("A view needs --sql.");
    }
    List<Column> parsed = columns(List.of());
    return new Query(
        parsed, representations(USUAL_DIALECT), catalog(null), schema(List.of()), Map.of());
  }

  /**
   * The {@link #whole} query, with the columns that it gives if the flags have none. SQL of no
   * named dialect that other engines might read otherwise is then DuckDB's.
   */
  Query completed(Query given, Tarn tarn, Name view) {
    if (columns != null) {
      return given;
    }
    try {
      return ViewQueries.withColumns(tarn, view, given);
    } catch (UnsupportedException e) {
      if (!dialects.isEmpty()) {
        throw e;
      }
      Query own =
          given.with(new Representation(ViewQueries.DIALECT, texts.get(0))).without(USUAL_DIALECT);
      return ViewQueries.withColumns(tarn, view, own);
    }
  }

  /** The query with what the flags say put in its place, and without some of its dialects. */
  Query appliedTo(Query current, List<String> dropped) {
    List<Representation> existing = current.representations();
    if (existing.size() > 1 && texts.size() == 1 && dialects.isEmpty()) {
      throw new UsageException(
          "The view has SQL for %s. Say with --dialect which --sql replaces."
              .formatted(dialectsOf(current)));
    }
    Map<String, Representation> kept = new LinkedHashMap<>();
    existing.forEach(sql -> kept.put(key(sql.dialect()), sql));
    for (String dialect : dropped) {
      if (kept.remove(key(dialect)) == null) {
        throw new InvalidArgumentException(
            "The view has no SQL for '%s', only for %s.".formatted(dialect, dialectsOf(current)));
      }
    }
    representations(existing.get(0).dialect()).forEach(sql -> kept.put(key(sql.dialect()), sql));
    return new Query(
        columns(current.columns()),
        List.copyOf(kept.values()),
        catalog(current.defaultCatalog()),
        schema(current.defaultSchema()),
        // What a client said of the old SQL, such as the tables that it reads, may no longer hold.
        texts.isEmpty() ? current.spelling() : Map.of());
  }

  /** The dialects that kept their SQL while another's was given, and so may now disagree. */
  List<String> leftBehind(Query query) {
    Set<String> given = dialects.stream().map(ViewQuery::key).collect(Collectors.toSet());
    return query.representations().stream()
        .map(Representation::dialect)
        .filter(dialect -> !given.isEmpty() && !given.contains(key(dialect)))
        .toList();
  }

  private List<Representation> representations(String unnamed) {
    List<String> names = dialects.isEmpty() && texts.size() == 1 ? List.of(unnamed) : dialects;
    if (names.size() != texts.size()
        || names.stream().map(ViewQuery::key).distinct().count() != names.size()) {
      throw new UsageException("Give each --sql its own --dialect, and each dialect once.");
    }
    return IntStream.range(0, texts.size())
        .mapToObj(
            i -> Values.parse("--sql", texts.get(i), sql -> new Representation(names.get(i), sql)))
        .toList();
  }

  private List<Column> columns(List<Column> current) {
    return columns == null ? current : Values.parse("--columns", columns, ColumnParser::parse);
  }

  private @Nullable String catalog(@Nullable String current) {
    if (catalog == null) {
      return current;
    }
    return catalog.isEmpty() ? null : Names.part(catalog);
  }

  private List<String> schema(List<String> current) {
    if (schema == null) {
      return current;
    }
    return schema.isEmpty()
        ? List.of()
        : Values.parse("--default_schema", schema, Name::parse).parts();
  }

  private static String key(String dialect) {
    return dialect.toLowerCase(Locale.ROOT);
  }

  private static String dialectsOf(Query query) {
    return query.representations().stream()
        .map(Representation::dialect)
        .collect(Collectors.joining(", "));
  }
}
