package dev.tarn.core.objects;

import dev.tarn.api.CatalogInfo;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.table.TableInfo;
import dev.tarn.core.definitions.Description;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.body.Body;
import dev.tarn.core.store.body.CatalogBody;
import dev.tarn.core.store.body.TableBody;
import dev.tarn.core.store.body.TokenBody;
import dev.tarn.core.store.body.VersionBody;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A stored object with the path that leads to it. */
public record Node(@Nullable Node parent, Entry entry) {
  public UUID id() {
    return entry.id();
  }

  public Name name() {
    return parent == null ? Name.of(entry.name()) : parent.name().child(entry.name());
  }

  public <B extends Body> B body(Class<B> type) {
    return type.cast(entry.body());
  }

  public Node with(Entry changed) {
    return new Node(parent, changed);
  }

  public Node under(Node changedParent) {
    return new Node(changedParent, entry);
  }

  /**
   * The object as users name it. The store knows a model's version by a padded number, and a token
   * by its hash.
   */
  public ObjectRef ref() {
    if (entry.body() instanceof TokenBody token) {
      return new ObjectRef(entry.kind(), Name.of(token.user()));
    }
    return new ObjectRef(
        entry.kind(),
        entry.body() instanceof VersionBody
            ? name().parent().child(Integer.toString(Integer.parseInt(entry.name())))
            : name());
  }

  public Node metalake() {
    return parent == null ? this : parent.metalake();
  }

  /** This object, then its parent, and so on up to its metalake. */
  public Stream<Node> upwards() {
    return parent == null ? Stream.of(this) : Stream.concat(Stream.of(this), parent.upwards());
  }

  /** Whether this object or one above it is in {@code state}. */
  public boolean isWithin(Entry.State state) {
    return upwards().anyMatch(node -> node.entry.state() == state);
  }

  /** Whether neither this object nor one above it has been dropped. */
  public boolean isPresent() {
    return !isWithin(Entry.State.DROPPED) && !isWithin(Entry.State.PURGING);
  }

  /** The object as a sentence begins with it, such as "Table main.default.orders". */
  public String title() {
    return entry.kind().title() + " " + name().display();
  }

  /** This object, which must be a catalog, as users see it. */
  public CatalogInfo asCatalog() {
    CatalogBody body = body(CatalogBody.class);
    return new CatalogInfo(
        id(),
        name(),
        body.type(),
        body.provider(),
        body.comment(),
        body.properties(),
        body.storageRoot(),
        body.inUse(),
        entry.audit());
  }

  /** This object, which must be a table, as users see it. */
  public TableInfo asTable() {
    TableBody body = body(TableBody.class);
    return new TableInfo(id(), name(), body.state().definition(), body.managed(), entry.audit());
  }

  /** Whether this is a catalog whose contents are a source's. */
  public boolean isFederatedCatalog() {
    return entry.body() instanceof CatalogBody && asCatalog().federated();
  }

  public Description description() {
    return new Description(entry.name(), entry.body().comment(), entry.body().properties());
  }
}
