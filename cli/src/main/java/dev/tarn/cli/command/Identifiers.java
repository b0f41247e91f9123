package dev.tarn.cli.command;

import java.util.Optional;
import java.util.UUID;

/** Tells ids from names. */
final class Identifiers {
  private Identifiers() {}

  static Optional<UUID> parse(String text) {
    return Optional.of(text)
        .filter(id -> id.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}"))
        .map(UUID::fromString);
  }
}
