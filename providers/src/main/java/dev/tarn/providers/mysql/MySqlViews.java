package dev.tarn.providers.mysql;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.type.Column;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.Representation;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.core.source.Found;
import dev.tarn.core.source.SourceViews;
import dev.tarn.providers.jdbc.Database;
import dev.tarn.providers.jdbc.SqlTables;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A server's views. */
record MySqlViews(Database database) implements SourceViews {
  @Override
  public List<String> names(Name schema) {
    return new InformationSchema(database).names(schema, "table_type = 'VIEW'");
  }

  @Override
  public Optional<Found<ViewDefinition>> find(Name name) {
    return sql(name)
        .map(
            sql -> {
              if (sql.isBlank()) {
                throw new ForbiddenException(
                    "The database hides the SQL of %s. Grant the catalog's user SHOW VIEW."
                        .formatted(name.display()));
              }
              List<Column> columns =
                  new InformationSchema(database)
                      .rows(
                          name,
                          "column_name, column_type, is_nullable, column_comment",
                          "columns",
                          "ORDER BY ordinal_position",
                          row ->
                              Column.of(
                                      row.getString(1),
                                      MySqlTypes.read(row.getString(2)),
                                      InformationSchema.comment(row.getString(4)))
                                  .withNullable(row.getString(3).equals("YES")));
              return Found.of(
                  new ViewDefinition(
                      Query.of(columns, List.of(new Representation(MySqlTables.FORMAT, sql))),
                      null,
                      Map.of()));
            });
  }

  @Override
  public boolean exists(Name name) {
    return sql(name).isPresent();
  }

  @Override
  public void create(Name name, ViewDefinition definition) {
    throw SqlTables.viewsAreReadOnly(name);
  }

  @Override
  public void alter(Name name, Name target, UnaryOperator<ViewDefinition> plan) {
    throw SqlTables.viewsAreReadOnly(name);
  }

  @Override
  public void drop(Name name) {
    database.execute(ObjectKind.VIEW, name, List.of("DROP VIEW " + SqlText.relation(name)));
  }

  private Optional<String> sql(Name name) {
    return new InformationSchema(database)
            .rows(
                name,
                "view_definition",
                "views",
                "",
                row -> requireNonNullElse(row.getString(1), ""))
            .stream()
            .findFirst();
  }
}
