package dev.tarn.api;

import java.time.Instant;

/** Who made an object and who last changed it. For a new object the two are the same. */
public record Audit(String createdBy, Instant createdAt, String updatedBy, Instant updatedAt) {
  /** The user on record while authentication is off. */
  public static final String ANONYMOUS = "anonymous";
}
