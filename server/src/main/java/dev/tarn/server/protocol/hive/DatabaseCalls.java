package dev.tarn.server.protocol.hive;

import static dev.tarn.server.protocol.hive.HiveError.ALREADY_EXISTS;
import static dev.tarn.server.protocol.hive.HiveError.INVALID_OBJECT;
import static dev.tarn.server.protocol.hive.HiveError.INVALID_OPERATION;
import static dev.tarn.server.protocol.hive.HiveError.META;
import static dev.tarn.server.protocol.hive.HiveError.NO_SUCH_OBJECT;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.SchemaInfo;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotEmptyException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.TableInfo;
import dev.tarn.core.Session;
import dev.tarn.core.hive.HiveDatabase;
import dev.tarn.core.hive.HiveProperties;
import dev.tarn.server.thrift.Id;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Databases, which are the schemas directly in the catalog. */
record DatabaseCalls(Metastore metastore) {
  private static final String OWNER = "hive-owner";
  private static final String OWNER_TYPE = "hive-owner-type";

  /** A {@code CreateDatabaseRequest} has the same fields. */
  record Database(
      String name,
      @Nullable String description,
      @Nullable String locationUri,
      Map<String, String> parameters,
      @Id(6) @Nullable String ownerName,
      int ownerType,
      @Nullable String catalogName,
      int createTime,
      @Id(12) @Nullable String connectorName) {}

  record GetRequest(String name, @Nullable String catalogName) {}

  record AlterRequest(String name, Database database) {}

  record DropRequest(
      String name,
      @Nullable String catalogName,
      boolean ignoreUnknown,
      boolean deleteData,
      boolean cascade) {}

  @Rpc(
      name = {"get_databases", "get_all_databases"},
      errors = META)
  List<String> names(@Nullable String pattern) {
    Predicate<String> wanted = Patterns.names(pattern == null ? null : metastore.bare(pattern));
    return metastore.schemaNames().keySet().stream().filter(wanted).toList();
  }

  @Rpc(
      name = "get_database",
      errors = {NO_SUCH_OBJECT, META})
  Database load(String name) {
    SchemaInfo schema = metastore.schema(name);
    HiveDatabase database =
        HiveDatabase.of(schema, metastore.tarn().metastore().schemaFolder(schema.name()));
    Map<String, String> parameters = new HashMap<>(database.parameters());
    String owner = parameters.remove(OWNER);
    String ownerType = parameters.remove(OWNER_TYPE);
    return new Database(
        database.name(),
        database.description(),
        database.location(),
        parameters,
        requireNonNullElse(owner, schema.audit().createdBy()),
        Table.ownerTypeNumber(ownerType),
        Metastore.DEFAULT_CATALOG,
        (int) schema.audit().createdAt().getEpochSecond(),
        null);
  }

  @Rpc(
      name = "get_database_req",
      errors = {NO_SUCH_OBJECT, META})
  Database load(GetRequest request) {
    metastore.in(request.catalogName());
    return load(request.name());
  }

  @Rpc(
      name = {"create_database", "create_database_req"},
      errors = {ALREADY_EXISTS, INVALID_OBJECT, META})
  void create(Database database) {
    if (database.connectorName() != null) {
      throw new UnsupportedException(
          "Tarn has no remote databases. Register a federated catalog instead.");
    }
    Name name = metastore.in(database.catalogName()).newSchema(database.name());
    metastore.tarn().schemas().create(name, definition(database));
    metastore.tarn().metastore().schemaFolder(name);
  }

  /** The tables that it has stay where they are if its location changes. */
  @Rpc(
      name = "alter_database",
      errors = {META, NO_SUCH_OBJECT})
  void alter(String name, Database database) {
    SchemaInfo schema = metastore.schema(name);
    if (!database.name().equalsIgnoreCase(schema.name().last())) {
      throw new UnsupportedException(
          "A metastore does not rename databases. Rename %s with the tarn command."
              .formatted(schema.name().display()));
    }
    SchemaDefinition wanted = definition(database);
    String folder = metastore.tarn().metastore().schemaFolder(schema.name()).toString();
    Map<String, String> properties = new HashMap<>(wanted.properties());
    // Clients send back the folder that they were told, which may be one that Tarn chose.
    properties.compute(
        HiveProperties.LOCATION,
        (key, given) ->
            given == null || given.equals(folder) ? schema.properties().get(key) : given);
    List<Change> changes =
        new ArrayList<>(PropertyChanges.between(schema.properties(), properties));
    changes.add(Change.updateComment(wanted.comment()));
    metastore.tarn().schemas().alter(schema.name(), changes);
  }

  @Rpc(
      name = "alter_database_req",
      errors = {META, NO_SUCH_OBJECT})
  void alter(AlterRequest request) {
    alter(request.name(), request.database());
  }

  @Rpc(
      name = "drop_database",
      errors = {NO_SUCH_OBJECT, INVALID_OPERATION, META})
  void drop(String name, boolean deleteData, boolean cascade) {
    Name schema = metastore.schema(name).name();
    if (schema.last().equals("default")) {
      throw new UnsupportedException(
          "A metastore always has the database 'default'. Drop its tables instead.");
    }
    Session tarn = metastore.tarn();
    try {
      tarn.schemas().drop(schema, cascade && deleteData);
    } catch (NotEmptyException e) {
      if (!cascade) {
        throw e;
      }
      // Only an owner gets so far. Its tables' files are to stay where they are.
      requireNoOtherFiles(schema);
      Page.<TableInfo>all(page -> tarn.tables().list(schema, page)).stream()
          .filter(TableInfo::managed)
          .forEach(table -> tarn.metastore().drop(table.name(), false));
      tarn.schemas().drop(schema, true);
    }
  }

  @Rpc(
      name = "drop_database_req",
      errors = {NO_SUCH_OBJECT, INVALID_OPERATION, META})
  void drop(DropRequest request) {
    metastore.in(request.catalogName());
    try {
      drop(request.name(), request.deleteData(), request.cascade());
    } catch (NotFoundException e) {
      if (!request.ignoreUnknown() || e.kind() != ObjectKind.SCHEMA) {
        throw e;
      }
    }
  }

  /** A metastore's client sees none of these, and their files would be purged with the schema. */
  private void requireNoOtherFiles(Name schema) {
    Session tarn = metastore.tarn();
    PageRequest one = new PageRequest(null, 1);
    if (Stream.of(
            tarn.schemas().list(schema, one),
            tarn.filesets().names(schema, one),
            tarn.models().names(schema, one))
        .anyMatch(page -> !page.items().isEmpty())) {
      throw new InvalidArgumentException(
          "%s holds schemas, volumes or models, whose files a drop would not keep. Move or drop those first."
              .formatted(schema.display()));
    }
  }

  /** The owner is only a name for Hive's clients, and gives no rights. */
  private static SchemaDefinition definition(Database database) {
    Map<String, String> parameters = new HashMap<>(database.parameters());
    parameters.compute(OWNER, (key, none) -> database.ownerName());
    parameters.compute(OWNER_TYPE, (key, none) -> Table.ownerTypeName(database.ownerType()));
    return new HiveDatabase(
            database.name(), database.description(), database.locationUri(), parameters)
        .toDefinition();
  }
}
