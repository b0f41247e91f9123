package dev.tarn.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tarn.api.CatalogType;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.function.FunctionDefinition;
import dev.tarn.api.storage.AssumedRole;
import dev.tarn.api.storage.Identity;
import dev.tarn.api.storage.StoreEndpoint;
import dev.tarn.core.format.Removal;
import dev.tarn.core.format.TableState;
import dev.tarn.core.format.ViewState;
import dev.tarn.json.ModelJson;
import dev.tarn.storage.Location;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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

  /** The objects that this one points to, by which {@link StoreReader#referring} finds it. */
  default Set<UUID> references() {
    return Set.of();
  }

  /** What sets the object apart from others of its kind in a list: a table's format. */
  default String variant() {
    return "";
  }

  /** What is encrypted in the store, and left out of the change log. */
  default Map<String, String> secrets() {
    return Map.of();
  }

  default Body withSecrets(Map<String, String> secrets) {
    return this;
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

    @Override
    public Catalog withSecrets(Map<String, String> secrets) {
      return new Catalog(type, provider, comment, properties, secrets, storageRoot, inUse);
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

  /**
   * A table.
   *
   * @param claims more than one if it has moved, and may have left files behind
   * @param removal how it was dropped, while it is; null if it went with its schema
   */
  record Table(TableState state, boolean managed, List<String> claims, @Nullable Removal removal)
      implements Body {
    @Override
    public ObjectKind kind() {
      return ObjectKind.TABLE;
    }

    @Override
    public String variant() {
      return state.definition().format();
    }

    @Override
    public @Nullable String comment() {
      return state.definition().comment();
    }

    @Override
    public Map<String, String> properties() {
      return state.definition().properties();
    }

    public Location location() {
      return Location.parse(requireNonNull(state.definition().location()));
    }

    public Table withState(TableState state) {
      return new Table(state, managed, claims, removal);
    }

    public Table withRemoval(@Nullable Removal removal) {
      return new Table(state, managed, claims, removal);
    }
  }

  /**
   * A change whose commit point is in a table's files, from before they are written until the store
   * has followed. It is only ever reserved.
   *
   * @param renames whether the table is to take the name that this holds
   */
  record Intent(UUID table, boolean renames, TableState planned) implements Body {
    @Override
    public ObjectKind kind() {
      return ObjectKind.TABLE;
    }

    @Override
    public @Nullable String comment() {
      return null;
    }

    @Override
    public Map<String, String> properties() {
      return Map.of();
    }
  }

  /**
   * A view, with the folder for the metadata files that are made of it.
   *
   * @param author who last wrote its query; null if that was not recorded
   */
  record View(ViewState state, String folder, @Nullable Author author) implements Body {
    /** A caller, as of the writing. The id is the one by which that caller owns things. */
    public record Author(
        String user, @Nullable UUID id, List<String> groups, boolean administrator) {}

    @Override
    public ObjectKind kind() {
      return ObjectKind.VIEW;
    }

    @Override
    public @Nullable String comment() {
      return state.comment();
    }

    @Override
    public Map<String, String> properties() {
      return state.properties();
    }

    @Override
    public List<String> claims() {
      return List.of(folder);
    }

    @Override
    public boolean managed() {
      return true;
    }
  }

  /** A fileset, with the URLs of its folders by name. */
  record Fileset(
      boolean managed,
      Map<String, String> locations,
      List<String> claims,
      @Nullable String comment,
      Map<String, String> properties)
      implements Body {
    @Override
    public ObjectKind kind() {
      return ObjectKind.FILESET;
    }
  }

  /** A function. */
  record Function(FunctionDefinition definition) implements Body {
    @Override
    public ObjectKind kind() {
      return ObjectKind.FUNCTION;
    }

    @Override
    public @Nullable String comment() {
      return definition.comment();
    }

    @Override
    public Map<String, String> properties() {
      return definition.properties();
    }
  }

  /**
   * A model, whose versions are its children.
   *
   * @param aliases for each, the name of a version
   */
  record Model(
      @Nullable String comment,
      Map<String, String> properties,
      int nextVersion,
      Map<String, String> aliases,
      String folder)
      implements Body {
    @Override
    public ObjectKind kind() {
      return ObjectKind.MODEL;
    }
  }

  /** A version of a model, with a folder if it is hosted. */
  record Version(
      Map<String, String> uris,
      @Nullable String comment,
      Map<String, String> properties,
      @Nullable String folder,
      List<String> claims,
      boolean ready)
      implements Body {
    @Override
    public ObjectKind kind() {
      return ObjectKind.MODEL_VERSION;
    }

    @Override
    public boolean managed() {
      return folder != null;
    }
  }

  /** A storage credential, whose keys are its secrets. */
  record Credential(
      @Nullable String comment,
      Map<String, String> properties,
      StoreEndpoint endpoint,
      Identity identity,
      @Nullable AssumedRole role,
      @Nullable String kmsKey,
      Map<String, String> secrets)
      implements Body {
    @Override
    public ObjectKind kind() {
      return ObjectKind.CREDENTIAL;
    }

    @Override
    public Credential withSecrets(Map<String, String> secrets) {
      return new Credential(comment, properties, endpoint, identity, role, kmsKey, secrets);
    }
  }

  /** An external location. It claims nothing, since it is there for others to lie in. */
  record ExternalLocation(
      @Nullable String comment,
      Map<String, String> properties,
      String url,
      @Nullable UUID credential)
      implements Body {
    /** The reference that all external locations in one bucket, or on this machine, share. */
    public static UUID neighbourhood(Location location) {
      return UUID.nameUUIDFromBytes(location.root().key().getBytes(UTF_8));
    }

    public Location location() {
      return Location.parse(url);
    }

    @Override
    public ObjectKind kind() {
      return ObjectKind.EXTERNAL_LOCATION;
    }

    @Override
    public Set<UUID> references() {
      UUID neighbourhood = neighbourhood(location());
      return credential == null ? Set.of(neighbourhood) : Set.of(neighbourhood, credential);
    }
  }

  /** A tag. */
  record Tag(@Nullable String comment, Map<String, String> properties) implements Body {
    @Override
    public ObjectKind kind() {
      return ObjectKind.TAG;
    }
  }

  /**
   * A user, a group or a role.
   *
   * @param joined the ids of its groups and roles
   */
  record Principal(
      ObjectKind kind,
      @Nullable String comment,
      Map<String, String> properties,
      boolean active,
      List<UUID> joined)
      implements Body {}

  /**
   * A token. Its row is named by the hash of its secret.
   *
   * @param derived whether it was given in exchange for another token
   * @param origin the token that it was made with, if it ends with that
   * @param users for the id of each metalake, the one user there that it stands for
   * @param subject its bearer's {@link Subjects} id, if an identity provider vouched for the bearer
   * @param renews whether the personal tokens that are made with it may outlive it
   */
  record Token(
      String user,
      List<String> groups,
      boolean administrator,
      @Nullable String comment,
      Instant expiresAt,
      boolean derived,
      @Nullable UUID origin,
      Map<String, UUID> users,
      @Nullable UUID subject,
      boolean renews)
      implements Body {
    /** The longest life of a short-lived token, with a minute for its maker's clock. */
    private static final Duration SHORT = Duration.ofDays(1).plusMinutes(1);

    public static boolean isShortLived(Instant madeAt, Instant expiresAt) {
      return !expiresAt.isAfter(madeAt.plus(SHORT));
    }

    /** The reference that all tokens with one user's name share. */
    public static UUID bearing(String user) {
      return UUID.nameUUIDFromBytes(("bearer " + user).getBytes(UTF_8));
    }

    public @Nullable UUID userIn(UUID metalake) {
      return users.get(metalake.toString());
    }

    public Token withUser(UUID metalake, UUID id) {
      Map<String, UUID> more = new HashMap<>(users);
      more.put(metalake.toString(), id);
      return new Token(
          user, groups, administrator, comment, expiresAt, derived, origin, more, subject, renews);
    }

    @Override
    public Set<UUID> references() {
      return origin == null ? Set.of(bearing(user)) : Set.of(bearing(user), origin);
    }

    @Override
    public ObjectKind kind() {
      return ObjectKind.TOKEN;
    }

    @Override
    public Map<String, String> properties() {
      return Map.of();
    }

    @Override
    public String variant() {
      return derived ? "derived" : "personal";
    }
  }

  /**
   * Which store this is, and where it was when it was last opened.
   *
   * @param fingerprint its {@link Store#fingerprint}; empty while it is fresh from a backup
   * @param folder the URL of its data folder, if that is known
   * @param borrows whether it has any {@link Loan}
   */
  record Self(UUID id, String fingerprint, @Nullable String folder, boolean borrows)
      implements Bookkeeping {}

  /**
   * The folders of one object that belong to the store which this one was copied or restored from.
   * Its row is named by the object's id, and outlives the object.
   */
  record Loan(List<String> claims) implements Bookkeeping {}

  /** What a store records about itself. */
  sealed interface Bookkeeping extends Body {
    @Override
    default ObjectKind kind() {
      return ObjectKind.STORE;
    }

    @Override
    default @Nullable String comment() {
      return null;
    }

    @Override
    default Map<String, String> properties() {
      return Map.of();
    }
  }

  /** What a federated object's source has no place for. */
  record Note(ObjectKind kind, @Nullable String comment, Map<String, String> properties)
      implements Body {}

  /**
   * What is attached to an object. It lies under a native object, and under the catalog of a
   * federated one.
   */
  sealed interface Attachment extends Body {
    /** The kind of the object. */
    ObjectKind of();

    /** The object's name below the row's parent. */
    List<String> path();

    /** The source's own id for the object that had the name when this was attached, if known. */
    @Nullable String sourceId();

    Attachment at(List<String> path, @Nullable String sourceId);

    @Override
    default @Nullable String comment() {
      return null;
    }

    @Override
    default Map<String, String> properties() {
      return Map.of();
    }
  }

  /** The tags of an object and of its columns. */
  record Tagging(ObjectKind of, List<String> path, @Nullable String sourceId, List<Mark> marks)
      implements Attachment {
    /** One tag, on a column unless that is null. */
    public record Mark(UUID tag, @Nullable String column, int columnId) {}

    @Override
    public ObjectKind kind() {
      return ObjectKind.TAGGING;
    }

    @Override
    public Attachment at(List<String> path, @Nullable String sourceId) {
      return new Tagging(of, path, sourceId, marks);
    }

    @Override
    public Set<UUID> references() {
      return marks.stream().map(Mark::tag).collect(Collectors.toSet());
    }
  }

  /**
   * Who may do what with an object.
   *
   * @param owner null while that is the object's creator
   */
  record Grants(
      ObjectKind of,
      List<String> path,
      @Nullable String sourceId,
      @Nullable UUID owner,
      List<Granted> granted)
      implements Attachment {
    /** One privilege of one principal. */
    public record Granted(UUID principal, Privilege privilege, boolean denied) {}

    @Override
    public ObjectKind kind() {
      return ObjectKind.GRANT;
    }

    @Override
    public Attachment at(List<String> path, @Nullable String sourceId) {
      return new Grants(of, path, sourceId, owner, granted);
    }

    public Grants withOwner(@Nullable UUID owner) {
      return new Grants(of, path, sourceId, owner, granted);
    }

    public Grants withGranted(List<Granted> granted) {
      return new Grants(of, path, sourceId, owner, granted);
    }

    public List<Granted> denials() {
      return granted.stream().filter(Granted::denied).toList();
    }

    @Override
    public Set<UUID> references() {
      return Stream.concat(Stream.ofNullable(owner), granted.stream().map(Granted::principal))
          .collect(Collectors.toSet());
    }
  }
}
