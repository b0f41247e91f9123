package dev.tarn.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;

/**
 * The ids of people as the identity provider knows them. They stand for someone who is in a
 * metalake's group without being its user, and so has no row.
 */
public final class Subjects {
  /** The version of UUIDs that are made from a name. A stored object's is random. */
  private static final int VERSION = 3;

  private Subjects() {}

  /** The id for a token's {@code sub}, which its issuer never gives to another person. */
  public static UUID idOf(String subject) {
    return UUID.nameUUIDFromBytes(("subject " + subject).getBytes(UTF_8));
  }

  public static boolean isSubject(UUID id) {
    return id.version() == VERSION;
  }
}
