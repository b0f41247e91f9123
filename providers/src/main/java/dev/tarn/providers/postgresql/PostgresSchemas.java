package dev.tarn.providers.postgresql;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotEmptyException;
import dev.tarn.core.source.Found;
import dev.tarn.core.source.SourceSchemas;
import dev.tarn.providers.jdbc.Database;
import dev.tarn.providers.jdbc.SqlTables;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A database's schemas, without PostgreSQL's own. */
record PostgresSchemas(Database database) implements SourceSchemas {
  static final String IS_USERS = "n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'";

  @Override
  public boolean keepsComments() {
    return true;
  }

  @Override
  public boolean keepsProperties() {
    return false;
  }

  @Override
  public Set<String> builtIn() {
    return Set.of("public");
  }

  @Override
  public List<String> names(Name catalog) {
    return database.query(
        ObjectKind.CATALOG,
        catalog,
        "SELECT nspname FROM pg_catalog.pg_namespace n WHERE " + IS_USERS,
        List.of(),
        row -> row.getString(1));
  }

  @Override
  public Optional<Found<SchemaDefinition>> find(Name name) {
    return database
        .query(
            ObjectKind.SCHEMA,
            name,
            "SELECT obj_description(oid, 'pg_namespace'), pg_get_userbyid(nspowner), oid FROM pg_catalog.pg_namespace n WHERE nspname = ?::text AND "
                + IS_USERS,
            List.of(name.last()),
            row ->
                Found.of(
                        new SchemaDefinition(row.getString(1), Map.of(), null),
                        row.getString(2),
                        null,
                        null)
                    .withId(row.getString(3)))
        .stream()
        .findFirst();
  }

  @Override
  public void create(Name name, SchemaDefinition schema) {
    if (schema.storageRoot() != null) {
      throw new InvalidArgumentException("A PostgreSQL schema takes no storage root.");
    }
    database.execute(
        ObjectKind.SCHEMA,
        name,
        List.of("CREATE SCHEMA " + Quotes.name(name.last()), comment(name, schema)));
  }

  @Override
  public void alter(Name name, SchemaDefinition before, SchemaDefinition after) {
    database.execute(ObjectKind.SCHEMA, name, List.of(comment(name, after)));
  }

  @Override
  public void drop(Name name, boolean cascade) {
    String drop = "DROP SCHEMA " + Quotes.name(name.last());
    if (cascade) {
      SqlTables.requireNoDependents(name, Dependents.outside(database, name));
      database.transaction(
          ObjectKind.SCHEMA,
          name,
          session -> {
            session.execute(drop + " CASCADE");
            // Another connection still sees it all, with whatever came just before the drop's
            // locks.
            SqlTables.requireNoDependents(name, Dependents.outside(database, name));
          });
      return;
    }
    try {
      database.execute(ObjectKind.SCHEMA, name, List.of(drop + " RESTRICT"));
    } catch (InvalidArgumentException e) {
      // The one thing that RESTRICT refuses is to take functions, types and the like along.
      throw new NotEmptyException(ObjectKind.SCHEMA, e.getMessage());
    }
  }

  private static String comment(Name name, SchemaDefinition schema) {
    return "COMMENT ON SCHEMA " + Quotes.name(name.last()) + " IS " + Quotes.text(schema.comment());
  }
}
