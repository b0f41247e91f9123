package dev.tarn.providers.jdbc;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotEmptyException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Type;
import dev.tarn.providers.source.Formats;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** What holds for the tables of any SQL database. */
public final class SqlTables {
  private static final int MAX_NAMED = 20;

  /** One column of one key, as a database's catalog lists them. */
  public record KeyPart(String key, boolean primary, String column) {}

  private SqlTables() {}

  /** Refuses what only a table of files can have. */
  public static void checkNew(String format, Name name, TableDefinition table) {
    Formats.require(format, name, table);
    Layout layout = table.layout();
    if (table.location() != null
        || !layout.partitioning().isEmpty()
        || !layout.sortOrders().isEmpty()
        || layout.distribution().strategy() != Layout.Distribution.Strategy.NONE) {
      throw new InvalidArgumentException(
          "%s is to be a %s table, which takes no location, partitioning, sort order or distribution."
              .formatted(name.display(), format));
    }
    if (table.columns().isEmpty()) {
      throw new InvalidArgumentException(
          "Table %s needs at least one column.".formatted(name.display()));
    }
  }

  public static void checkProperties(
      String format, Map<String, String> properties, List<String> known) {
    for (String property : properties.keySet()) {
      if (!known.contains(property)) {
        throw new InvalidArgumentException(
            "A %s table has no place for the property '%s'.%s"
                .formatted(
                    format,
                    property,
                    known.isEmpty() ? "" : " It takes " + String.join(" and ", known) + "."));
      }
    }
  }

  /** The keys whose columns are given in order. */
  public static Layout layout(List<KeyPart> parts) {
    Map<String, List<KeyPart>> keys =
        parts.stream()
            .collect(Collectors.groupingBy(KeyPart::key, LinkedHashMap::new, Collectors.toList()));
    return new Layout(
        List.of(),
        List.of(),
        Layout.Distribution.NONE,
        keys.values().stream()
            .map(
                key ->
                    new Layout.Index(
                        key.get(0).primary()
                            ? Layout.Index.Kind.PRIMARY_KEY
                            : Layout.Index.Kind.UNIQUE_KEY,
                        key.get(0).key(),
                        key.stream()
                            .map(part -> new Expression.Field(List.of(part.column())))
                            .toList()))
            .toList());
  }

  /** A key as a table's constraint. */
  public static String constraint(Layout.Index index, UnaryOperator<String> quote) {
    String name = index.name();
    return (name == null || name.isEmpty() || name.equals("PRIMARY")
            ? ""
            : "CONSTRAINT " + quote.apply(name) + " ")
        + (index.kind() == Layout.Index.Kind.PRIMARY_KEY ? "PRIMARY KEY " : "UNIQUE ")
        + index.fields().stream()
            .map(field -> quote.apply(column(field.path())))
            .collect(Collectors.joining(", ", "(", ")"));
  }

  public static String column(List<String> path) {
    if (path.size() != 1) {
      throw new InvalidArgumentException(
          "'%s' is inside a column, and a database changes and keys only whole columns."
              .formatted(String.join(".", path)));
    }
    return path.get(0);
  }

  public static InvalidArgumentException noSuchKey(Name table, String key) {
    return new InvalidArgumentException(
        "Table %s has no key '%s'.".formatted(table.display(), key));
  }

  /** The refusal of a change to a column; {@code how} is such as "as integer". */
  public static InvalidArgumentException wouldChangeValues(Name table, String column, String how) {
    return new InvalidArgumentException(
        "The column '%s' of %s holds values that would not stay the same %s. Update them first, or add a column and copy them."
            .formatted(column, table.display(), how));
  }

  /** Between an instant and a local time, a database converts by the zone of Tarn's session. */
  public static void requireSameZoning(Name table, String column, Type from, Type to) {
    if ((from.kind() == Type.Kind.TIMESTAMP) != (to.kind() == Type.Kind.TIMESTAMP)) {
      throw wouldChangeValues(table, column, "as %s in every time zone".formatted(to));
    }
  }

  /** Refuses to drop a schema if objects outside it need it. */
  public static void requireNoDependents(Name schema, List<String> dependents) {
    if (!dependents.isEmpty()) {
      int shown = Math.min(dependents.size(), MAX_NAMED);
      throw new NotEmptyException(
          ObjectKind.SCHEMA,
          "Schema %s cannot be dropped, since objects outside it depend on it: %s%s. Drop or change those first."
              .formatted(
                  schema.display(),
                  String.join(", ", dependents.subList(0, shown)),
                  shown < dependents.size()
                      ? ", and %s more".formatted(dependents.size() - shown)
                      : ""));
    }
  }

  /** Tarn runs no query that a caller wrote, so a database's views are its own to define. */
  public static UnsupportedException viewsAreReadOnly(Name view) {
    return new UnsupportedException(
        "The views of the catalog %s can be loaded and dropped only. Define %s in the database."
            .formatted(view.prefix(2).display(), view.display()));
  }
}
