package dev.tarn.providers.iceberg;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.core.files.Folders;
import dev.tarn.core.source.imports.Content;
import dev.tarn.core.source.imports.ImportSource;
import dev.tarn.core.source.imports.Offer;
import dev.tarn.core.source.imports.TableRelease;
import dev.tarn.core.store.SecretProperties;
import dev.tarn.formats.iceberg.IcebergFormat;
import dev.tarn.providers.source.CatalogProperties;
import dev.tarn.providers.source.SourceOffers;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;

/** An Iceberg REST or JDBC catalog, as the source of an import. It has no owners or grants. */
public final class IcebergImport implements ImportSource, TableRelease {

  private final IcebergSource source;
  private final Backend backend;
  private final String address;
  private final RenameFence fence;

  private IcebergImport(Backend backend, String address) {
    this.source = new IcebergSource(backend);
    this.backend = backend;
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
                            .renameTable(Backend.identifier(from), Backend.identifier(to))));
  }

  /** By the properties of a federated catalog. */
  public static ImportSource of(Storage storage, Map<String, String> given) {
    CatalogProperties properties = new CatalogProperties("lakehouse-iceberg", given);
    String uri = properties.required("uri", "http://localhost:8181");
    if (properties.choice("catalog-backend", List.of("rest", "jdbc")).equals("jdbc")) {
      Map<String, String> named = new HashMap<>(given);
      named.put("catalog", properties.optional("catalog-backend-name").orElse("jdbc"));
      return jdbc(storage, uri, named);
    }
    return new IcebergImport(
        new IcebergConnector(storage).plan(properties).get(),
        "iceberg %s %s"
            .formatted(
                SecretProperties.masked(uri.replaceFirst("/+$", "")),
                properties.optional("warehouse").orElse("")));
  }

  public static ImportSource jdbc(Storage storage, String url, Map<String, String> given) {
    CatalogDatabase database = CatalogDatabase.survey(url, given);
    return new IcebergImport(
        Backends.jdbc(
            database.catalog(),
            database.address(),
            storage,
            IcebergTables.UNPLACED,
            false,
            database.hasViews()),
        "iceberg %s %s"
            .formatted(database.address().url().replaceFirst("\\?.*", ""), database.catalog()));
  }

  @Override
  public String address() {
    return address;
  }

  @Override
  public List<Offer> schemas(Name parent) {
    try {
      return SourceOffers.schemas(source, parent);
    } catch (NotFoundException | InvalidArgumentException | UnsupportedException e) {
      if (parent.size() == 2) {
        throw e;
      }
      // So servers whose namespaces do not nest answer.
      return List.of();
    }
  }

  @Override
  public Stream<Offer> members(Name schema, Predicate<String> wanted) {
    return Stream.concat(
        fence.offers(schema, new IcebergTables(backend).names(schema)),
        SourceOffers.views(source, schema));
  }

  @Override
  public void fence(Name table, String version) {
    fence.fence(table, version);
  }

  @Override
  public Optional<String> release(Name table) {
    Name aside = RenameFence.aside(table);
    TableIdentifier identifier = Backend.identifier(aside);
    backend.act(
        ObjectKind.TABLE,
        aside,
        () -> {
          if (backend.catalog() instanceof RESTCatalog rest) {
            RestRelease.release(rest.properties(), identifier);
          } else {
            backend.catalog().dropTable(identifier, false);
          }
        });
    return Optional.empty();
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
    String file = new IcebergTables(backend).load(name).current().metadataFileLocation();
    if (file == null) {
      throw new UnsupportedException("Its catalog keeps no metadata file for it.");
    }
    if (Folders.isAmongMirrors(Location.parseLiteral(file))) {
      throw new UnsupportedException(
          "It is only a mirror of a Delta or a Paimon table. Import that through its own protocol.");
    }
    return Content.Table.at(IcebergFormat.NAME, Location.parseLiteral(file), file);
  }
}
