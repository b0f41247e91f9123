package dev.tarn.providers.mysql;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotEmptyException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.core.source.Found;
import dev.tarn.core.source.SourceSchemas;
import dev.tarn.providers.jdbc.Database;
import dev.tarn.providers.jdbc.SqlTables;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** A server's databases, without its own. Tarn keeps their comments and properties. */
record MySqlSchemas(Database database) implements SourceSchemas {
  private static final Set<String> SYSTEM =
      Set.of("information_schema", "mysql", "performance_schema", "sys");
  private static final String CONTENTS =
      """
      SELECT table_name FROM information_schema.tables WHERE table_schema = ?
      UNION ALL SELECT routine_name FROM information_schema.routines WHERE routine_schema = ?
      UNION ALL SELECT event_name FROM information_schema.events WHERE event_schema = ? LIMIT 1
      """;

  /** A stored view or default names each object with its database, in backticks. */
  private static final String DEPENDENTS =
      """
      SELECT concat('foreign key ', constraint_name, ' on ', constraint_schema, '.', table_name)
      FROM information_schema.referential_constraints
      WHERE CAST(unique_constraint_schema AS BINARY) = ? AND CAST(constraint_schema AS BINARY) <> ?
      UNION SELECT concat('view ', table_schema, '.', table_name) FROM information_schema.views
      WHERE locate(?, CAST(view_definition AS BINARY)) AND CAST(table_schema AS BINARY) <> ?
      UNION SELECT concat('the default of ', table_schema, '.', table_name, '.', column_name)
      FROM information_schema.columns
      WHERE locate(?, CAST(column_default AS BINARY)) AND CAST(table_schema AS BINARY) <> ?
      ORDER BY 1
      """;

  static boolean isSystem(String schema) {
    return SYSTEM.contains(schema.toLowerCase(Locale.ROOT));
  }

  @Override
  public boolean keepsComments() {
    return false;
  }

  @Override
  public boolean keepsProperties() {
    return false;
  }

  @Override
  public List<String> names(Name catalog) {
    return database
        .query(ObjectKind.CATALOG, catalog, "SHOW DATABASES", List.of(), row -> row.getString(1))
        .stream()
        .filter(name -> !isSystem(name))
        .toList();
  }

  @Override
  public Optional<Found<SchemaDefinition>> find(Name name) {
    return names(name.parent()).contains(name.last())
        ? Optional.of(Found.of(SchemaDefinition.empty()))
        : Optional.empty();
  }

  @Override
  public void create(Name name, SchemaDefinition schema) {
    if (schema.storageRoot() != null) {
      throw new InvalidArgumentException("A MySQL database takes no storage root.");
    }
    if (isSystem(name.last())) {
      throw new InvalidArgumentException(
          "The name '%s' belongs to MySQL itself. Choose another.".formatted(name.last()));
    }
    database.execute(
        ObjectKind.SCHEMA, name, List.of("CREATE DATABASE " + SqlText.name(name.last())));
  }

  @Override
  public void alter(Name name, SchemaDefinition before, SchemaDefinition after) {
    throw new UnsupportedException("A MySQL database has nothing that could be changed.");
  }

  /** DROP DATABASE always cascades. */
  @Override
  public void drop(Name name, boolean cascade) {
    List<String> contents =
        cascade
            ? List.of()
            : database.query(
                ObjectKind.SCHEMA,
                name,
                CONTENTS,
                Collections.nCopies(3, name.last()),
                row -> row.getString(1));
    if (!contents.isEmpty()) {
      throw new NotEmptyException(
          ObjectKind.SCHEMA,
          "Schema %s is not empty: it holds '%s'. Drop its contents first, or drop it with cascade or force."
              .formatted(name.display(), contents.get(0)));
    }
    if (cascade) {
      String own = name.last();
      String prefix = SqlText.name(own) + ".`";
      SqlTables.requireNoDependents(
          name,
          database.query(
              ObjectKind.SCHEMA,
              name,
              DEPENDENTS,
              List.of(own, own, prefix, own, prefix, own),
              row -> row.getString(1)));
    }
    database.execute(
        ObjectKind.SCHEMA, name, List.of("DROP DATABASE " + SqlText.name(name.last())));
  }
}
