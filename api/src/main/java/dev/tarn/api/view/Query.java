package dev.tarn.api.view;

import dev.tarn.api.PropertyMaps;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a view selects. The catalog keeps the SQL as it is given, and does not check it.
 *
 * @param representations at least one, and no two of one dialect
 * @param defaultCatalog where names that have no catalog are looked up; null for the view's own
 * @param defaultSchema where names that have no schema are looked up, as the parts below the
 *     catalog
 * @param spelling what a protocol's client said of the query that only that protocol can say again.
 *     Keys start with the protocol's name.
 */
public record Query(
    List<Column> columns,
    List<Representation> representations,
    @Nullable String defaultCatalog,
    List<String> defaultSchema,
    Map<String, String> spelling) {
  public Query {
    columns = List.copyOf(columns);
    representations = List.copyOf(representations);
    defaultSchema = List.copyOf(defaultSchema);
    spelling = PropertyMaps.copyOf(spelling);
    if (representations.isEmpty()) {
      throw new InvalidArgumentException("A view needs its SQL in at least one dialect.");
    }
    Set<String> dialects = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Representation representation : representations) {
      if (!dialects.add(representation.dialect())) {
        throw new InvalidArgumentException(
            "The dialect '" + representation.dialect() + "' is given twice.");
      }
    }
  }

  /** A query with no default catalog or schema. */
  public static Query of(List<Column> columns, List<Representation> representations) {
    return new Query(columns, representations, null, List.of(), Map.of());
  }

  /** A query whose default schema, if it has one, is not nested. */
  public static Query of(
      List<Column> columns,
      List<Representation> representations,
      @Nullable String defaultCatalog,
      @Nullable String defaultSchema) {
    return new Query(
        columns,
        representations,
        defaultCatalog,
        defaultSchema == null ? List.of() : List.of(defaultSchema),
        Map.of());
  }

  public Query withDefaults(@Nullable String catalog, List<String> schema) {
    return new Query(columns, representations, catalog, schema, spelling);
  }

  /** The query with this SQL in place of what it had in that dialect, or else after the others. */
  public Query with(Representation representation) {
    List<Representation> all = new ArrayList<>(representations);
    in(representation.dialect())
        .ifPresentOrElse(
            old -> all.set(all.indexOf(old), representation), () -> all.add(representation));
    return new Query(columns, all, defaultCatalog, defaultSchema, spelling);
  }

  public Query without(String dialect) {
    List<Representation> rest =
        representations.stream().filter(each -> !each.dialect().equalsIgnoreCase(dialect)).toList();
    return new Query(columns, rest, defaultCatalog, defaultSchema, spelling);
  }

  /** The representation in a dialect, whose case does not matter. */
  public Optional<Representation> in(String dialect) {
    return representations.stream()
        .filter(each -> each.dialect().equalsIgnoreCase(dialect))
        .findFirst();
  }
}
