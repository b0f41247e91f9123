package dev.tarn.providers.paimon;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.core.source.imports.Content;
import dev.tarn.core.source.imports.ImportSource;
import dev.tarn.core.source.imports.Offer;
import dev.tarn.core.source.imports.TableRelease;
import dev.tarn.core.store.SecretProperties;
import dev.tarn.formats.paimon.PaimonFormat;
import dev.tarn.providers.source.RenameFence;
import dev.tarn.providers.source.SourceOffers;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.table.FileStoreTable;
import org.jspecify.annotations.Nullable;

/**
 * A Paimon catalog, as the source of an import. A table's files decide its commits, unless a REST
 * server does, or in an object store the catalog's lock.
 */
public final class PaimonImport implements ImportSource, TableRelease {

  private final PaimonSource source;
  private final Backend backend;
  private final String address;
  private final RenameFence fence;

  private PaimonImport(PaimonSource source, String address) {
    this.source = source;
    this.backend = source.backend();
    this.address = address;
    this.fence =
        new RenameFence(
            this::load,
            (from, to) ->
                backend.act(
                    ObjectKind.TABLE,
                    to,
                    () ->
                        backend
                            .catalog()
                            .renameTable(Backend.identifier(from), Backend.identifier(to), false)));
  }

  /** By the properties of a federated catalog. */
  public static ImportSource of(Storage storage, Map<String, String> properties) {
    return new PaimonImport(
        (PaimonSource) new PaimonConnector(storage).connect(properties),
        SecretProperties.masked(
            "paimon %s %s"
                .formatted(
                    properties.getOrDefault("uri", "").replaceFirst("/*(\\?.*)?$", ""),
                    properties.get("warehouse"))));
  }

  @Override
  public String address() {
    return address;
  }

  @Override
  public List<Offer> schemas(Name parent) {
    return SourceOffers.schemas(source, parent);
  }

  @Override
  public Stream<Offer> members(Name schema, Predicate<String> wanted) {
    return Stream.concat(
        fence.offers(schema, new PaimonTables(backend).names(schema)),
        SourceOffers.views(source, schema));
  }

  /** Other backends than REST rename a table by moving its folder. */
  @Override
  public void fence(Name table, String version) {
    if (backend.kind() == Backend.Kind.REST) {
      fence.fence(table, version);
    }
  }

  /** Paimon has no drop that keeps the files. */
  @Override
  public Optional<String> release(Name table) {
    return Optional.of(
        backend.kind() == Backend.Kind.REST
            ? "The source keeps it as %s. Never drop it there, since that would delete its files."
                .formatted(RenameFence.aside(table).last())
            : "The source still lists it. Never write to it or drop it there.");
  }

  @Override
  public Optional<TableRelease> tableRelease() {
    return Optional.of(this);
  }

  @Override
  public void close() {
    source.close();
  }

  private Content.Table load(Name name) {
    return backend.ask(
        ObjectKind.TABLE,
        name,
        () -> {
          if (!(backend.catalog().getTable(Backend.identifier(name))
              instanceof FileStoreTable table)) {
            throw new UnsupportedException(
                "Only the source describes this kind of Paimon table. Create it again over its folder.");
          }
          if (table.coreOptions().queryAuthEnabled()) {
            throw new UnsupportedException(
                "The source filters or masks its rows, and Tarn would show them all.");
          }
          Location folder = Location.parseLiteral(table.location().toString());
          return Content.Table.at(PaimonFormat.NAME, folder, versionOf(name, table, folder));
        });
  }

  private @Nullable String versionOf(Name name, FileStoreTable table, Location folder)
      throws Catalog.TableNotExistException {
    if (backend.kind() != Backend.Kind.REST) {
      return folder.isLocal() || backend.kind() == Backend.Kind.FILESYSTEM
          ? null
          : folder.toString();
    }
    long snapshot =
        backend
            .catalog()
            .loadSnapshot(Backend.identifier(name))
            .map(last -> last.snapshot().id())
            .orElse(0L);
    if (snapshot > 0
        && !backend.storage().exists(folder.resolve("snapshot/snapshot-" + snapshot))) {
      throw new UnsupportedException(
          "Its snapshot %s is not in its folder, where Tarn would look for it."
              .formatted(snapshot));
    }
    return "%s %s %s".formatted(folder, table.schema().id(), snapshot);
  }
}
