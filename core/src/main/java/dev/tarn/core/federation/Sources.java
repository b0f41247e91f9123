package dev.tarn.core.federation;

import dev.tarn.api.Name;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.core.objects.NameLocks;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.source.Connector;
import dev.tarn.core.source.Source;
import dev.tarn.core.store.Body;
import dev.tarn.core.store.Evidence;
import dev.tarn.core.store.Peers;
import dev.tarn.storage.Location;
import dev.tarn.storage.Turnstile;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The connections to the sources of the catalogs that are being used. */
public final class Sources {
  private final Workspace workspace;
  private final Map<String, Connector> connectors = new TreeMap<>();
  private final Map<UUID, Held> connections = new ConcurrentHashMap<>();
  private final Turnstile.Group turnstiles;
  private final NameLocks locks = new NameLocks(Peers.NONE);
  private volatile boolean closed;

  /** A connection, with the catalog as it was registered when the connection was made. */
  private record Held(Node catalog, SourceConnection connection) {
    boolean serves(Node now) {
      return catalog.entry().version() >= now.entry().version() || connection.isInMemory();
    }
  }

  public Sources(Workspace workspace, List<Connector> connectors, Turnstile.Group turnstiles) {
    this.turnstiles = turnstiles;
    this.workspace = workspace;
    connectors.forEach(connector -> this.connectors.put(connector.name(), connector));
  }

  /** As {@link Connector#placeProperties}; none for a catalog that is not federated. */
  public Set<String> placeProperties(Body.Catalog catalog) {
    return federates(catalog) ? connector(catalog).placeProperties() : Set.of();
  }

  /** The folder that a federated catalog keeps its tables in, if it names one that Tarn reaches. */
  public Optional<Location> warehouse(Body.Catalog catalog) {
    try {
      return Optional.ofNullable(catalog.properties().get("warehouse"))
          .filter(text -> federates(catalog) && text.strip().matches("(/|file:|s3a?:).*"))
          .map(text -> Location.parseLiteral(text.strip()));
    } catch (InvalidArgumentException e) {
      // A REST backend's warehouse is any name that it knows.
      return Optional.empty();
    }
  }

  NameLocks locks() {
    return locks;
  }

  public boolean federates(Body.Catalog catalog) {
    return connectors.containsKey(catalog.provider());
  }

  /** Checks a registration, if it is a federated one, without connecting. */
  public void check(Body.Catalog catalog) {
    if (federates(catalog)) {
      if (catalog.storageRoot() != null) {
        throw new InvalidArgumentException(
            "A %s catalog takes no storage root: its source decides where data goes."
                .formatted(catalog.provider()));
      }
      connector(catalog).check(CatalogSecrets.revealed(catalog));
    }
  }

  public void checkChange(Body.Catalog before, Body.Catalog after) {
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
  public <T> T callOnce(Name name, Body.Catalog catalog, Function<Source, T> work) {
    SourceConnection connection = new SourceConnection(connector(catalog), catalog, turnstiles);
    connection.retire();
    return connection.call(name, work);
  }

  public <T> T call(Node catalog, Function<Source, T> work) {
    Evidence.spoil();
    Held held = connections.get(catalog.id());
    return (held != null && held.serves(catalog) ? held : connect(catalog))
        .connection()
        .call(catalog.name(), work);
  }

  /** Closes what is open for a catalog, or for a metalake's catalogs, that has been changed. */
  public void changed(Node node) {
    boolean dropped = !node.isPresent();
    for (Held held : connections.values()) {
      if (held.catalog().upwards().anyMatch(above -> above.id().equals(node.id()))
          && (dropped || !held.connection().isInMemory())) {
        retire(held);
      }
    }
  }

  public void close() {
    closed = true;
    connections.values().forEach(this::retire);
  }

  private Held connect(Node catalog) {
    Body.Catalog body = catalog.body(Body.Catalog.class);
    Held fresh = new Held(catalog, new SourceConnection(connector(body), body, turnstiles));
    Held held = connections.putIfAbsent(catalog.id(), fresh);
    while (held != null && !held.serves(catalog)) {
      retire(held);
      held = connections.putIfAbsent(catalog.id(), fresh);
    }
    if (held != null) {
      return held;
    }
    // A change that came after the caller found the catalog may have looked for this connection too
    // soon.
    if (closed || !isCurrent(catalog)) {
      retire(fresh);
    }
    return fresh;
  }

  private boolean isCurrent(Node catalog) {
    return catalog
        .upwards()
        .allMatch(
            node ->
                workspace
                    .store()
                    .get(node.id())
                    .filter(now -> now.version() == node.entry().version())
                    .isPresent());
  }

  private void retire(Held held) {
    connections.remove(held.catalog().id(), held);
    held.connection().retire();
  }

  private Connector connector(Body.Catalog catalog) {
    Connector connector = connectors.get(catalog.provider());
    if (connector == null) {
      throw new UnsupportedException(
          "This installation has no provider '" + catalog.provider() + "'.");
    }
    return connector;
  }
}
