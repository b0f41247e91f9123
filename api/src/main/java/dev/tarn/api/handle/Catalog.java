package dev.tarn.api.handle;

import dev.tarn.api.CatalogInfo;
import dev.tarn.api.Change;
import dev.tarn.api.Move;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.SchemaInfo;
import dev.tarn.api.TableChange;
import dev.tarn.api.Tarn;
import dev.tarn.api.table.TableDefinition;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The databases and tables of one catalog. A database is a schema directly under it.
 *
 * <p>{@code ignoreIfExists} and {@code ignoreIfNotExists} let an existing or a missing object pass,
 * and no other failure.
 */
public final class Catalog {
  private final Tarn tarn;
  private final CatalogInfo info;

  Catalog(Tarn tarn, CatalogInfo info) {
    this.tarn = tarn;
    this.info = info;
  }

  public String name() {
    return info.name().last();
  }

  /** The catalog as it was when this handle was made. */
  public CatalogInfo info() {
    return info;
  }

  public SchemaCatalog asSchemas() {
    return new SchemaCatalog(tarn.schemas(), info.name());
  }

  public ViewCatalog asViewCatalog() {
    return new ViewCatalog(tarn.views(), info.name());
  }

  public void createDatabase(String database, boolean ignoreIfExists) {
    createDatabase(database, ignoreIfExists, Map.of());
  }

  public void createDatabase(
      String database, boolean ignoreIfExists, Map<String, String> properties) {
    Tolerance.create(
        ignoreIfExists,
        ObjectKind.SCHEMA,
        () -> asSchemas().createSchema(database, null, properties));
  }

  public SchemaInfo getDatabase(String database) {
    return asSchemas().loadSchema(database);
  }

  public boolean databaseExists(String database) {
    return asSchemas().schemaExists(database);
  }

  public List<String> listDatabases() {
    return asSchemas().listSchemas();
  }

  public void alterDatabase(String database, List<Change> changes, boolean ignoreIfNotExists) {
    Name name = info.name().child(database);
    Tolerance.found(
        ignoreIfNotExists, ObjectKind.SCHEMA, name, () -> tarn.schemas().alter(name, changes));
  }

  /** Drops a database, which must be empty unless {@code cascade} is set. */
  public void dropDatabase(String database, boolean ignoreIfNotExists, boolean cascade) {
    Name name = info.name().child(database);
    Tolerance.found(
        ignoreIfNotExists, ObjectKind.SCHEMA, name, () -> tarn.schemas().drop(name, cascade));
  }

  public void createTable(Identifier table, TableDefinition definition, boolean ignoreIfExists) {
    Tolerance.create(
        ignoreIfExists,
        ObjectKind.TABLE,
        () -> tarn.tables().create(table.in(info.name()), definition));
  }

  public Table getTable(Identifier table) {
    return new Table(tarn, tarn.tables().load(table.in(info.name())));
  }

  public boolean tableExists(Identifier table) {
    return on(table, true, tarn.tables()::load);
  }

  public List<String> listTables(String database) {
    return Page.all(page -> tarn.tables().names(info.name().child(database), page));
  }

  public void renameTable(Identifier from, Identifier to, boolean ignoreIfNotExists) {
    alterTable(from, new Move(to.in(info.name())), ignoreIfNotExists);
  }

  public void alterTable(Identifier table, TableChange change, boolean ignoreIfNotExists) {
    alterTable(table, List.of(change), ignoreIfNotExists);
  }

  /** Applies changes in order, all of them or none. */
  public void alterTable(
      Identifier table, List<? extends TableChange> changes, boolean ignoreIfNotExists) {
    on(table, ignoreIfNotExists, name -> tarn.tables().alter(name, changes));
  }

  public void dropTable(Identifier table, boolean ignoreIfNotExists) {
    on(table, ignoreIfNotExists, tarn.tables()::drop);
  }

  private boolean on(Identifier table, boolean tolerant, Consumer<Name> work) {
    Name name = table.in(info.name());
    return Tolerance.found(tolerant, ObjectKind.TABLE, name, () -> work.accept(name));
  }
}
