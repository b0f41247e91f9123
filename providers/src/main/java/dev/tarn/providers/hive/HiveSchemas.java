package dev.tarn.providers.hive;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotEmptyException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.core.hive.HiveDatabase;
import dev.tarn.core.hive.HiveNames;
import dev.tarn.core.hive.HiveProperties;
import dev.tarn.core.source.Found;
import dev.tarn.core.source.SourceSchemas;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.InvalidOperationException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;

/** A metastore's databases. The folder of one is its property {@code location}. */
record HiveSchemas(Metastore metastore, boolean listsAllTables) implements SourceSchemas {
  @Override
  public boolean keepsComments() {
    return true;
  }

  @Override
  public boolean keepsProperties() {
    return true;
  }

  @Override
  public Set<String> builtIn() {
    return Set.of("default");
  }

  @Override
  public List<String> names(Name catalog) {
    return metastore.ask(ObjectKind.CATALOG, catalog, client -> client.get_all_databases());
  }

  @Override
  public Optional<Found<SchemaDefinition>> find(Name name) {
    return database(name)
        .map(
            database ->
                Found.of(
                    Structs.read(database).toDefinition(), database.getOwnerName(), null, null));
  }

  @Override
  public void create(Name name, SchemaDefinition schema) {
    if (!HiveNames.isValid(name.last())) {
      throw new InvalidArgumentException(
          "'%s' cannot name a Hive database: use up to 128 letters, digits and underscores."
              .formatted(name.last()));
    }
    HiveDatabase made = HiveDatabase.of(name.last(), schema);
    Database database =
        new Database(made.name(), made.description(), made.location(), made.parameters());
    metastore.act(ObjectKind.SCHEMA, name, client -> client.create_database(database));
  }

  @Override
  public void alter(Name name, SchemaDefinition before, SchemaDefinition after) {
    Map<String, String> properties = new HashMap<>(after.properties());
    String location = properties.remove(HiveProperties.LOCATION);
    if (location != null && !location.equals(before.properties().get(HiveProperties.LOCATION))) {
      throw new InvalidArgumentException(
          "The location of the schema %s cannot be changed. Create another schema."
              .formatted(name.display()));
    }
    Database database =
        database(name).orElseThrow(() -> new NotFoundException(ObjectKind.SCHEMA, name));
    // The metastore passes over a description that is null.
    database.setDescription(
        after.comment() == null && before.comment() != null ? "" : after.comment());
    database.setParameters(properties);
    metastore.act(ObjectKind.SCHEMA, name, client -> client.alter_database(name.last(), database));
  }

  @Override
  public void drop(Name name, boolean cascade) {
    if (builtIn().contains(name.last())) {
      throw new InvalidArgumentException(
          "A metastore always has the database 'default'. Drop its tables instead.");
    }
    metastore.act(
        ObjectKind.SCHEMA,
        name,
        client -> {
          if (cascade && !listsAllTables) {
            List<String> unseen =
                client.get_table_names_by_filter(name.last(), HiveTables.IS_LAKEHOUSE, (short) -1);
            if (!unseen.isEmpty()) {
              throw new NotEmptyException(
                  ObjectKind.SCHEMA,
                  "Schema %s holds Iceberg or Paimon tables that this catalog does not list, such as '%s'. Drop them first, or set the catalog's 'list-all-tables'."
                      .formatted(name.display(), unseen.get(0)));
            }
          }
          // Dropping a database's files would take along those of external tables inside its
          // folder, so
          // each table goes by its own rule and the folder stays.
          if (cascade) {
            for (String table : client.get_all_tables(name.last())) {
              client.drop_table(name.last(), table, true);
            }
          }
          try {
            client.drop_database(name.last(), false, cascade);
          } catch (InvalidOperationException e) {
            throw new NotEmptyException(
                ObjectKind.SCHEMA,
                "Schema %s is not empty: the metastore has tables or functions in it. Drop them first, or drop it with cascade through a hive catalog."
                    .formatted(name.display()));
          }
        });
  }

  private Optional<Database> database(Name name) {
    return metastore.ask(
        ObjectKind.SCHEMA,
        name,
        client -> {
          try {
            // To newer metastores, a name that starts so chooses another catalog.
            return name.last().startsWith("@")
                ? Optional.empty()
                : Optional.of(client.get_database(name.last()))
                    .filter(found -> found.getName().equals(name.last()));
          } catch (NoSuchObjectException e) {
            return Optional.empty();
          }
        });
  }
}
