package dev.tarn.core.objects;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import java.util.UUID;

/**
 * The ids of federated objects, which are derived and not stored. From its first bit, an id holds a
 * hash of its catalog's id, one of its schema's name, and one of its kind and its whole name. So an
 * object is found again by listing schemas, and then one schema's objects.
 */
public final class FederatedIds {
  /** The UUID version that is left to applications. Native ids are random, and so version 4. */
  private static final int VERSION = 8;

  private static final long SCHEMA_BITS = 0xffff0fffL;

  private FederatedIds() {}

  public static UUID of(UUID catalog, ObjectKind kind, Name name) {
    long own = hash(catalog + " " + kind + " " + within(name));
    return new UUID(prefix(catalog, name.parent()), (own >>> 2) | Long.MIN_VALUE);
  }

  public static boolean isDerived(UUID id) {
    return id.version() == VERSION;
  }

  public static boolean mayBeIn(UUID id, UUID catalog) {
    return id.getMostSignificantBits() >>> 32 == hash(catalog.toString()) >>> 32;
  }

  public static boolean mayBeIn(UUID id, UUID catalog, Name schema) {
    return id.getMostSignificantBits() == prefix(catalog, schema);
  }

  private static long prefix(UUID catalog, Name parent) {
    return (hash(catalog.toString()) >>> 32 << 32)
        | (hash(within(parent)) & SCHEMA_BITS)
        | (VERSION << 12);
  }

  /** The name without its metalake and catalog, which may be renamed. */
  private static String within(Name name) {
    return name.size() == 2 ? "" : new Name(name.parts().subList(2, name.size())).toString();
  }

  private static long hash(String text) {
    UUID digest = UUID.nameUUIDFromBytes(text.getBytes(UTF_8));
    return digest.getMostSignificantBits() ^ digest.getLeastSignificantBits();
  }
}
