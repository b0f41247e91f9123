package dev.tarn.core.federation;

import dev.tarn.api.Name;
import dev.tarn.core.objects.NameLocks;
import dev.tarn.core.objects.Node;
import dev.tarn.core.source.Connector;
import dev.tarn.core.source.Source;
import dev.tarn.core.store.Peers;
import dev.tarn.core.store.StoreReader;
import dev.tarn.core.store.body.CatalogBody;
import dev.tarn.storage.Bulkhead;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The open connections to the sources of the catalogs that are being used. */
public final class SourceConnections {
  private final StoreReader store;
  private final Bulkhead.Group bulkheads;
  private final Map<UUID, Held> connections = new ConcurrentHashMap<>();
  private final NameLocks locks = new NameLocks(Peers.NONE);
  private volatile boolean closed;

  /** A connection, with the catalog as it was registered when the connection was made. */
  private record Held(Node catalog, SourceConnection connection) {
    boolean serves(Node now) {
      return catalog.entry().version() >= now.entry().version() || connection.isInMemory();
    }
  }

  public SourceConnections(StoreReader store, Bulkhead.Group bulkheads) {
    this.store = store;
    this.bulkheads = bulkheads;
  }

  NameLocks locks() {
    return locks;
  }

  <T> T callOnce(Connector connector, Name name, CatalogBody catalog, Function<Source, T> work) {
    SourceConnection connection = new SourceConnection(connector, catalog, bulkheads);
    connection.retire();
    return connection.call(name, work);
  }

  <T> T call(Connector connector, Node catalog, Function<Source, T> work) {

    Held held = connections.get(catalog.id());
    return (held != null && held.serves(catalog) ? held : connect(connector, catalog))
        .connection()
        .call(catalog.name(), work);
  }

  void changed(Node node) {
    boolean dropped = !node.isPresent();
    for (Held held : connections.values()) {
      if (held.catalog().upwards().anyMatch(above -> above.id().equals(node.id()))
          && (dropped || !held.connection().isInMemory())) {
        retire(held);
      }
    }
  }

  void close() {
    closed = true;
    connections.values().forEach(this::retire);
  }

  private Held connect(Connector connector, Node catalog) {
    CatalogBody body = catalog.body(CatalogBody.class);
    Held fresh = new Held(catalog, new SourceConnection(connector, body, bulkheads));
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
                store
                    .get(node.id())
                    .filter(now -> now.version() == node.entry().version())
                    .isPresent());
  }

  private void retire(Held held) {
    connections.remove(held.catalog().id(), held);
    held.connection().retire();
  }
}
