package dev.tarn.formats.rows;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.CatalogInfo;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.spi.Commits;
import dev.tarn.api.spi.Staging;
import dev.tarn.api.storage.AccessMode;
import dev.tarn.api.storage.DataRef;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Type;
import dev.tarn.api.view.ViewInfo;
import dev.tarn.formats.database.DatabaseTable;
import dev.tarn.formats.table.CatalogFormat;
import dev.tarn.formats.table.FileTable;
import dev.tarn.formats.table.FileTableFormat;
import dev.tarn.formats.table.TableAccess;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import dev.tarn.storage.routing.BoundedStorage;
import dev.tarn.storage.routing.LeasedStorage;
import dev.tarn.storage.routing.StorageServices;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import java.util.function.Function;

/** Opens the tables of a catalog, each with the code for its format and a lease on its files. */
public final class Tables {
  private static final List<FileTableFormat> FORMATS = services(FileTableFormat.class);
  private static final List<CatalogFormat> CATALOGS = services(CatalogFormat.class);

  private Tables() {}

  /** As {@link Tarn#rows}. */
  public static StoredTable open(Tarn tarn, TableInfo table) {
    return open(tarn, table, remark -> {});
  }

  /** The same, for a caller who wants to hear how the files were read. */
  public static StoredTable open(Tarn tarn, TableInfo table, Consumer<String> remarks) {
    if (DatabaseTable.isFor(table.format())) {
      return inDatabase(tarn, ObjectKind.TABLE, table);
    }
    return open(tarn, tarn.commits(), table, new DataRef.OfTable(table.name()), remarks);
  }

  /** The rows of a view that a federated database runs itself. Empty for any other view. */
  public static Optional<StoredTable> openView(Tarn tarn, ViewInfo view) {
    if (!tarn.catalogs().load(view.name().prefix(2)).provider().startsWith("jdbc-")) {
      return Optional.empty();
    }
    return Optional.of(inDatabase(tarn, ObjectKind.VIEW, DatabaseTable.asTable(view)));
  }

  /** As {@link Tarn#beginTable}. */
  public static NewTable begin(Tarn tarn, Name name, TableDefinition definition) {
    CatalogInfo catalog = tarn.catalogs().load(name.prefix(2));
    if (catalog.federated()) {
      if (!catalog.provider().startsWith("lakehouse-")) {
        throw new UnsupportedException(
            "The rows of %s would be in a %s catalog, and Tarn writes those of Delta, Iceberg and Paimon tables only; use an engine such as Spark."
                .formatted(name.display(), catalog.provider()));
      }
      return new FederatedPendingTable(tarn, name, definition);
    }
    Staging.Staged staged = tarn.staging().stage(name, definition);
    DataRef data = new DataRef.OfNewTable(name, requireNonNull(staged.table().location()));
    return new StagedTable(
        tarn.staging(), staged, commits -> open(tarn, commits, staged.table(), data, remark -> {}));
  }

  /**
   * Opens a table for a server that shows it to someone else, on the current thread. The caller
   * must be allowed its files.
   *
   * @param confined whether files outside the table's folder are refused, links followed
   * @param bytes the most that the files which it opens may hold together
   */
  public static StoredTable preview(Tarn tarn, TableInfo table, boolean confined, long bytes) {
    if (DatabaseTable.isFor(table.format())) {
      return inDatabase(tarn, ObjectKind.TABLE, table);
    }
    return onServer(tarn, table, AccessMode.READ, confined, bytes);
  }

  /** Like {@link #preview}, for a server that changes the table's metadata for someone else. */
  public static StoredTable onServer(Tarn tarn, TableInfo table, boolean confined) {
    return onServer(tarn, table, AccessMode.READ_WRITE, confined, Long.MAX_VALUE);
  }

  private static StoredTable onServer(
      Tarn tarn, TableInfo table, AccessMode mode, boolean confined, long bytes) {
    DataRef data = new DataRef.OfTable(table.name());
    Location folder = Location.parse(tarn.leases().lease(data, mode).url());
    Storage storage =
        new BoundedStorage(
            LeasedStorage.of(tarn.leases(), data, folder, mode), folder, confined, bytes);
    return opened(formatIn(tarn, table), access(tarn, table, storage, true, remark -> {}));
  }

  /** Opens a table whose files and catalog the caller reaches in its own way. */
  public static StoredTable open(TableAccess access, WriteLimits limits) {
    StoredTable.Opened opened =
        new StoredTable.Opened(formatOf(access.table()).open(access), access);
    return new StoredTable(access.table().name(), mode -> opened, limits);
  }

  /** A type without parts, or if a table cannot hold it the nearest that it can. */
  public static Type nearestType(TableDefinition table, Type primitive) {
    return find(table.format())
        .map(format -> format.nearest(primitive, table.properties()))
        .orElse(primitive);
  }

  private static StoredTable open(
      Tarn tarn, Commits commits, TableInfo table, DataRef data, Consumer<String> remarks) {
    Function<TableAccess, FileTable> format = formatIn(tarn, table);
    Function<Storage, TableAccess> access =
        storage -> access(tarn, table, storage, false, remarks).withCommits(commits);
    Location folder = table.location() == null ? null : Location.parse(table.location());
    if (folder == null || (!folder.isLocal() && StorageServices.of(folder).isEmpty())) {
      // No code reaches such files, so each format says at once what it cannot do.
      return opened(format, access.apply(LeasedStorage.without(tarn.leases())));
    }
    return new StoredTable(
        table.name(),
        mode -> {
          if (mode == AccessMode.READ_WRITE) {
            catalogOf(tarn, table).ifPresent(catalog -> catalog.requireWritable(table));
          }
          TableAccess leased = access.apply(LeasedStorage.of(tarn.leases(), data, folder, mode));
          return new StoredTable.Opened(format.apply(leased), leased);
        },
        WriteLimits.forThisHeap());
  }

  private static StoredTable inDatabase(Tarn tarn, ObjectKind kind, TableInfo table) {
    return opened(
        access -> new DatabaseTable(tarn.sourceReads(), new ObjectRef(kind, table.name())),
        access(tarn, table, LeasedStorage.without(tarn.leases()), false, remark -> {}));
  }

  private static StoredTable opened(Function<TableAccess, FileTable> format, TableAccess access) {
    StoredTable.Opened opened = new StoredTable.Opened(format.apply(access), access);
    return new StoredTable(access.table().name(), mode -> opened, WriteLimits.forThisHeap());
  }

  private static TableAccess access(
      Tarn tarn, TableInfo table, Storage storage, boolean isPreview, Consumer<String> remarks) {
    return new TableAccess(
        table,
        storage,
        tarn.commits(),
        tarn.access()::caller,
        () -> isFederated(tarn, table),
        isPreview,
        remarks);
  }

  private static Function<TableAccess, FileTable> formatIn(Tarn tarn, TableInfo table) {
    Optional<CatalogFormat> catalog = catalogOf(tarn, table);
    return catalog.isEmpty()
        ? formatOf(table)::open
        : access ->
            catalog
                .get()
                .open(access, tarn.partitions(), plain -> formatOf(plain.table()).open(plain));
  }

  private static Optional<CatalogFormat> catalogOf(Tarn tarn, TableInfo table) {
    return CATALOGS.stream().filter(catalog -> catalog.holds(tarn, table)).findFirst();
  }

  private static boolean isFederated(Tarn tarn, TableInfo table) {
    return tarn.catalogs().load(table.name().prefix(2)).federated();
  }

  private static FileTableFormat formatOf(TableInfo table) {
    return find(table.format())
        .orElseThrow(
            () ->
                new UnsupportedException(
                    "Table %s has the format %s, and this takes a Delta, Iceberg or Paimon table; use an engine such as Spark."
                        .formatted(table.name().display(), table.format())));
  }

  private static Optional<FileTableFormat> find(String name) {
    return FORMATS.stream()
        .filter(format -> format.isFor(name.toLowerCase(Locale.ROOT)))
        .findFirst();
  }

  private static <T> List<T> services(Class<T> type) {
    return ServiceLoader.load(type, Tables.class.getClassLoader()).stream()
        .map(ServiceLoader.Provider::get)
        .toList();
  }
}
