package dev.tarn.core.federation;

import dev.tarn.api.Name;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.core.cache.ReadSet;
import dev.tarn.core.objects.NameLocks;
import dev.tarn.core.objects.Node;
import dev.tarn.core.source.Connector;
import dev.tarn.core.source.Source;
import dev.tarn.core.source.imports.ImportSources;
import dev.tarn.core.store.body.CatalogBody;
import dev.tarn.storage.Location;
import dev.tarn.storage.routing.StorageServices;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * The sources of federated catalogs. Nothing tells when one changes, so each call forfeits caching.
 */
public final class Sources {
  private final Map<String, Connector> connectors;
  private final ImportSources imports;
  private final SourceConnections connections;
  private final ReadSet reads;

  public Sources(List<Connector> connectors, ImportSources imports, SourceConnections connections) {
    this(new TreeMap<>(), imports, connections, ReadSet.UNTRACKED);
    connectors.forEach(connector -> this.connectors.put(connector.name(), connector));
  }

  private Sources(
      Map<String, Connector> connectors,
      ImportSources imports,
      SourceConnections connections,
      ReadSet reads) {
    this.connectors = connectors;
    this.imports = imports;
    this.connections = connections;
    this.reads = reads;
  }

  public Sources readBy(ReadSet reads) {
    return new Sources(connectors, imports, connections, reads);
  }

  /** As {@link Connector#placeProperties}; none for a catalog that is not federated. */
  public Set<String> placeProperties(CatalogBody catalog) {
    return federates(catalog) ? connector(catalog).placeProperties() : Set.of();
  }

  /** The folder that a federated catalog keeps its tables in, if it names one that Tarn reaches. */
  public Optional<Location> warehouse(CatalogBody catalog) {
    // A REST backend's warehouse is any name that it knows.
    return Optional.ofNullable(catalog.properties().get("warehouse"))
        .filter(text -> federates(catalog))
        .flatMap(text -> Location.tryParseLiteral(text.strip()))
        .filter(StorageServices::supports);
  }

  public ImportSources imports() {
    reads.forfeit();
    return imports;
  }

  NameLocks locks() {
    return connections.locks();
  }

  public boolean federates(CatalogBody catalog) {
    return connectors.containsKey(catalog.provider());
  }

  /** Checks a registration, if it is a federated one, without connecting. */
  public void check(CatalogBody catalog) {
    if (federates(catalog)) {
      if (catalog.storageRoot() != null) {
        throw new InvalidArgumentException(
            "A %s catalog takes no storage root: its source decides where data goes."
                .formatted(catalog.provider()));
      }
      connector(catalog).check(CatalogSecrets.revealed(catalog));
    }
  }

  public void checkChange(CatalogBody before, CatalogBody after) {
    for (String fixed :
        federates(before) ? connector(before).fixedProperties() : Set.<String>of()) {
      if (!Objects.equals(before.properties().get(fixed), after.properties().get(fixed))) {
        throw new InvalidArgumentException(
            "The property '%s' cannot be changed. Register another catalog instead."
                .formatted(fixed));
      }
    }
    check(after);
  }

  /** Works on a source over a connection of its own, which is closed afterwards. */
  public <T> T callOnce(Name name, CatalogBody catalog, Function<Source, T> work) {
    return connections.callOnce(connector(catalog), name, catalog, work);
  }

  public <T> T call(Node catalog, Function<Source, T> work) {
    return connections.call(connector(catalog.body(CatalogBody.class)), catalog, work);
  }

  /** Closes what is open for a catalog, or for a metalake's catalogs, that has been changed. */
  public void changed(Node node) {
    connections.changed(node);
  }

  /** Closes each connection once its calls have ended. */
  public void close() {
    connections.close();
  }

  private Connector connector(CatalogBody catalog) {
    reads.forfeit();
    Connector connector = connectors.get(catalog.provider());
    if (connector == null) {
      throw new UnsupportedException(
          "This installation has no provider '" + catalog.provider() + "'.");
    }
    return connector;
  }
}
