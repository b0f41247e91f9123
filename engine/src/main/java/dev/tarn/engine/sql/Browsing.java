package dev.tarn.engine.sql;

import dev.tarn.api.Name;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.engine.duckdb.RowSet;
import dev.tarn.engine.sql.text.QueryText;
import dev.tarn.engine.sql.text.Token;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code USE} and {@code SHOW}, which are about Tarn's catalogs and not DuckDB's. */
public record Browsing(Scope scope, QueryText statement) {
  /** The schema that a {@code USE} names. A catalog alone means its schema {@code default}. */
  public Name used() {
    List<String> parts = name(1);
    CatalogNames names = new CatalogNames(scope.tarn());
    try {
      return names.schema(scope.schema(parts));
    } catch (NotFoundException e) {
      Name metalake = scope.schema().prefix(1);
      if (parts.size() > 1
          || names.catalogs(metalake).stream().noneMatch(parts.get(0)::equalsIgnoreCase)) {
        throw e;
      }
      return names.schema(metalake.child(parts.get(0)).child("default"));
    }
  }

  /** Empty if the statement is no list of catalogs, schemas or tables. */
  public Optional<RowSet> shown() {
    CatalogNames names = new CatalogNames(scope.tarn());
    boolean here = statement.tokens().size() == 2;
    if (here && (statement.has(0, "SHOW", "CATALOGS") || statement.has(0, "SHOW", "DATABASES"))) {
      return listed(names.catalogs(scope.schema().prefix(1)).stream());
    }
    if (!here && !statement.has(2, "FROM") && !statement.has(2, "IN")) {
      return Optional.empty();
    }
    if (statement.has(0, "SHOW", "SCHEMAS")) {
      Name parent =
          here
              ? scope.schema().prefix(2)
              : new Name(
                  Stream.concat(Stream.of(scope.schema().parts().get(0)), name(3).stream())
                      .toList());
      return listed(names.schemas(names.schema(parent)).stream());
    }
    if (statement.has(0, "SHOW", "TABLES")) {
      Name schema = names.schema(here ? scope.schema() : scope.schema(name(3)));
      return listed(
          Stream.concat(names.tables(schema).stream(), names.views(schema).stream()).sorted());
    }
    return Optional.empty();
  }

  private static Optional<RowSet> listed(Stream<String> names) {
    return Optional.of(
        RowSet.of(List.of(Column.of("name", Type.STRING)), names.map(Row::of).toList()));
  }

  /** The dotted name that the statement ends with. */
  private List<String> name(int first) {
    List<Token> tokens = statement.tokens();
    List<String> parts = statement.nameAt(first);
    if (!parts.isEmpty() && first + 2 * parts.size() - 1 == tokens.size()) {
      return parts;
    }
    throw new InvalidArgumentException(
        statement.pointAt(
            first < tokens.size() ? tokens.get(first).start() : statement.toString().length(),
            "A name such as main.default is expected, and nothing after it."));
  }
}
