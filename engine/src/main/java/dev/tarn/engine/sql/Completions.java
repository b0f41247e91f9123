package dev.tarn.engine.sql;

import com.google.common.base.Splitter;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.view.ViewInfo;
import dev.tarn.engine.duckdb.Sql;
import dev.tarn.engine.sql.text.QueryText;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What may be typed next: keywords, the catalog's names, and the columns of tables already named.
 */
public record Completions(Tarn tarn, Name schema) {
  private static final List<String> KEYWORDS =
      Splitter.on(' ')
          .splitToList(
              "AND AS BETWEEN BY CASE CREATE DELETE DESCRIBE DISTINCT ELSE END EXCLUDE EXPLAIN FROM GROUP HAVING INSERT INTO JOIN LEFT LIKE LIMIT MATCHED MERGE NOT NULL ON OR ORDER QUALIFY SELECT SET SHOW SUMMARIZE TABLE THEN UNION UPDATE USE USING VALUES VIEW WHEN WHERE WITH");

  private static final List<String> BEFORE_TABLES =
      List.of("FROM", "JOIN", "INTO", "UPDATE", "USING");

  /**
   * The whole words that a beginning could become. A catalog or a schema ends in a dot.
   *
   * @param word the beginning, with the dotted names before it
   */
  public List<String> of(String statement, String word) {
    String prefix = word.substring(0, word.lastIndexOf('.') + 1);
    List<String> parts = QueryText.typed(prefix).nameAt(0);
    CatalogNames names = new CatalogNames(tarn);
    Name metalake = schema.prefix(1);
    List<String> words = new ArrayList<>();
    if (parts.isEmpty()) {
      words.addAll(KEYWORDS);
      words.addAll(quoted(() -> names.catalogs(metalake), "."));
      words.addAll(members(() -> schema));
    } else {
      Name fromTop = new Name(Stream.concat(metalake.parts().stream(), parts.stream()).toList());
      words.addAll(quoted(() -> names.schemas(names.schema(fromTop)), "."));
      words.addAll(members(() -> names.schema(scope().schema(parts))));
    }
    // Behind a dot that leads to no table, the name is taken for a table's alias.
    if (parts.isEmpty() || words.isEmpty()) {
      words.addAll(columns(QueryText.typed(statement)));
    }
    return words.stream()
        .map(next -> prefix + next)
        .filter(whole -> whole.regionMatches(true, 0, word, 0, word.length()))
        .distinct()
        .toList();
  }

  private List<String> members(Supplier<Name> parent) {
    CatalogNames names = new CatalogNames(tarn);
    return quoted(
        () -> {
          Name found = parent.get();
          return Stream.concat(names.tables(found).stream(), names.views(found).stream()).toList();
        },
        "");
  }

  private List<String> columns(QueryText statement) {
    return IntStream.range(0, statement.tokens().size())
        .filter(i -> BEFORE_TABLES.stream().anyMatch(statement.tokens().get(i)::is))
        .mapToObj(i -> statement.nameAt(i + 1))
        .filter(parts -> !parts.isEmpty())
        .flatMap(parts -> quoted(() -> columns(parts), "").stream())
        .toList();
  }

  private List<String> columns(List<String> table) {
    ObjectInfo found = new CatalogNames(tarn).relation(scope().table(table));
    List<Column> columns =
        found instanceof ViewInfo view ? view.query().columns() : ((TableInfo) found).columns();
    return columns.stream().map(Column::name).toList();
  }

  private Scope scope() {
    return Scope.confined(tarn, schema, Scope.ViewOwners.NONE);
  }

  /** Half-typed text names much that does not exist, which just has nothing to offer. */
  private static List<String> quoted(Supplier<List<String>> names, String ending) {
    try {
      return names.get().stream()
          .filter(name -> name.chars().noneMatch(Character::isISOControl))
          .map(name -> (name.matches("[\\p{L}_][\\p{L}\\d_]*") ? name : Sql.name(name)) + ending)
          .toList();
    } catch (TarnException e) {
      return List.of();
    }
  }
}
