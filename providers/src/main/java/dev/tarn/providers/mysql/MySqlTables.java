package dev.tarn.providers.mysql;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.core.format.Alteration;
import dev.tarn.core.source.Found;
import dev.tarn.core.source.SourceTables;
import dev.tarn.providers.jdbc.Database;
import dev.tarn.providers.jdbc.SqlTables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A server's tables. */
record MySqlTables(Database database) implements SourceTables {
  static final String FORMAT = "mysql";

  private static final String ENGINE = "engine";
  private static final String OFFSET = "auto-increment-offset";
  private static final String IS_TABLE = "table_type IN ('BASE TABLE', 'SYSTEM VERSIONED')";

  @Override
  public List<String> names(Name schema) {
    return new InformationSchema(database).names(schema, IS_TABLE);
  }

  @Override
  public Optional<Found<TableDefinition>> find(Name name) {
    try {
      return outline(name).map(table -> Found.of(complete(name, table, columns(name))));
    } catch (NotFoundException e) {
      return Optional.empty();
    }
  }

  @Override
  public boolean exists(Name name) {
    return outline(name).isPresent();
  }

  @Override
  public void create(Name name, TableDefinition table) {
    SqlTables.checkNew(FORMAT, name, table);
    String parts =
        Stream.concat(
                table.columns().stream().map(column -> ColumnSql.of(column).definition()),
                table.layout().indexes().stream()
                    .map(index -> SqlTables.constraint(index, SqlText::name)))
            .collect(Collectors.joining(", "));
    String options = String.join(" ", options(TableDefinition.of(FORMAT, List.of()), table));
    database.execute(
        ObjectKind.TABLE,
        name,
        List.of("CREATE TABLE %s (%s) %s".formatted(SqlText.relation(name), parts, options)));
  }

  @Override
  public boolean isManaged(TableDefinition table) {
    return true;
  }

  @Override
  public void alter(Name name, Name target, Function<TableDefinition, Alteration> plan) {
    List<ColumnSql> columns = columns(name);
    TableDefinition before =
        complete(
            name,
            outline(name).orElseThrow(() -> new NotFoundException(ObjectKind.TABLE, name)),
            columns);
    Alteration alteration = plan.apply(before);
    ValueChecks checks = new ValueChecks(name);
    List<String> clauses =
        new ArrayList<>(AlterTable.clauses(name, columns, before.layout(), alteration, checks));
    clauses.addAll(options(before, alteration.result()));
    String engine = alteration.result().properties().get(ENGINE);
    if (engine != null && !engine.equalsIgnoreCase(before.properties().get(ENGINE))) {
      checks.engine(engine);
    }
    if (!target.equals(name)) {
      clauses.add("RENAME TO " + SqlText.relation(target));
    }
    if (!clauses.isEmpty()) {
      String alter = "ALTER TABLE " + SqlText.relation(name) + " " + String.join(", ", clauses);
      database.transaction(ObjectKind.TABLE, name, session -> checks.thenExecute(session, alter));
    }
  }

  @Override
  public void drop(Name name, boolean purge) {
    database.execute(ObjectKind.TABLE, name, List.of("DROP TABLE " + SqlText.relation(name)));
  }

  /** The table without its columns and keys. */
  private Optional<TableDefinition> outline(Name name) {
    return new InformationSchema(database)
            .rows(
                name,
                "table_comment, engine, auto_increment",
                "tables",
                "AND " + IS_TABLE,
                row -> {
                  Map<String, String> properties = new HashMap<>();
                  properties.put(ENGINE, row.getString(2));
                  properties.put(OFFSET, row.getString(3));
                  properties.values().removeIf(Objects::isNull);
                  return new TableDefinition(
                      FORMAT,
                      null,
                      List.of(),
                      Layout.NONE,
                      InformationSchema.comment(row.getString(1)),
                      properties);
                })
            .stream()
            .findFirst();
  }

  private TableDefinition complete(Name name, TableDefinition outline, List<ColumnSql> columns) {
    List<SqlTables.KeyPart> parts =
        new InformationSchema(database)
            .rows(
                name,
                "index_name, column_name",
                "statistics",
                "AND non_unique = 0 ORDER BY index_name <> 'PRIMARY', index_name, seq_in_index",
                row ->
                    new SqlTables.KeyPart(
                        row.getString(1),
                        row.getString(1).equals("PRIMARY"),
                        requireNonNullElse(row.getString(2), "")));
    // An index over an expression has a part with no column, and is no key.
    Set<String> functional =
        parts.stream()
            .filter(part -> part.column().isEmpty())
            .map(SqlTables.KeyPart::key)
            .collect(Collectors.toSet());
    return outline
        .withColumns(columns.stream().map(ColumnSql::describe).toList())
        .withLayout(
            SqlTables.layout(
                parts.stream().filter(part -> !functional.contains(part.key())).toList()));
  }

  private List<ColumnSql> columns(Name name) {
    return ColumnSql.allIn(
        database
            .query(
                ObjectKind.TABLE,
                name,
                "SHOW CREATE TABLE " + SqlText.relation(name),
                List.of(),
                row -> row.getString(2))
            .get(0));
  }

  /** The table options that differ. */
  private static List<String> options(TableDefinition before, TableDefinition after) {
    SqlTables.checkProperties(FORMAT, after.properties(), List.of(ENGINE, OFFSET));
    List<String> options = new ArrayList<>();
    if (!Objects.equals(before.comment(), after.comment())) {
      options.add("COMMENT = " + SqlText.text(requireNonNullElse(after.comment(), "")));
    }
    after
        .properties()
        .forEach(
            (key, value) -> {
              if (!value.matches(key.equals(ENGINE) ? "\\w+" : "\\d{1,20}")) {
                throw new InvalidArgumentException(
                    "The property '%s' must be %s."
                        .formatted(
                            key,
                            key.equals(ENGINE) ? "an engine's name, such as InnoDB" : "a number"));
              }
              if (!value.equals(before.properties().get(key))) {
                options.add((key.equals(ENGINE) ? "ENGINE = " : "AUTO_INCREMENT = ") + value);
              }
            });
    return options;
  }
}
