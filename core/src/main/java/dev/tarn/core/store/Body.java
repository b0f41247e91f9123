package dev.tarn.core.store;

import dev.tarn.api.CatalogType;
import dev.tarn.api.ObjectKind;
import dev.tarn.core.format.TableState;
import dev.tarn.json.ModelJson;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is particular to one kind of object. Bodies are stored as {@link ModelJson} writes them, so
 * the names of these records and of their components are part of the store's format.
 */
public sealed interface Body {
  ObjectKind kind();

  @Nullable String comment();

  Map<String, String> properties();

  /** The canonical URLs of the folders that the object occupies. */
  default List<String> claims() {
    return List.of();
  }

  /** Whether the claimed folders are Tarn's, to be deleted when the object is purged. */
  default boolean managed() {
    return false;
  }

  /** A metalake. */
  record Metalake(@Nullable String comment, Map<String, String> properties, boolean inUse)
      implements Body {
    @Override
    public ObjectKind kind() {
      return ObjectKind.METALAKE;
    }
  }

  /** A catalog; {@code secrets} are the properties that are never shown or logged. */
  record Catalog(
      CatalogType type,
      String provider,
      @Nullable String comment,
      Map<String, String> properties,
      Map<String, String> secrets,
      @Nullable String storageRoot,
      boolean inUse)
      implements Body {
    @Override
    public ObjectKind kind() {
      return ObjectKind.CATALOG;
    }

    public Catalog withInUse(boolean inUse) {
      return new Catalog(type, provider, comment, properties, secrets, storageRoot, inUse);
    }

    public Catalog withoutSecrets() {
      return new Catalog(type, provider, comment, properties, Map.of(), storageRoot, inUse);
    }
  }

  /** A schema. */
  record Schema(
      @Nullable String comment, Map<String, String> properties, @Nullable String storageRoot)
      implements Body {
    @Override
    public ObjectKind kind() {
      return ObjectKind.SCHEMA;
    }
  }

  /** A table. */
  record Table(TableState state, boolean managed, List<String> claims) implements Body {
    @Override
    public ObjectKind kind() {
      return ObjectKind.TABLE;
    }

    @Override
    public @Nullable String comment() {
      return state.definition().comment();
    }

    @Override
    public Map<String, String> properties() {
      return state.definition().properties();
    }

    public Table withState(TableState state) {
      return new Table(state, managed, claims);
    }
  }
}
