package dev.tarn.server.protocol.gravitino;

import dev.tarn.api.error.InvalidArgumentException;

/**
 * Something missing that Gravitino's clients have an exception for, and Tarn has no kind. It
 * travels as the cause of a refusal.
 */
final class Missing extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String type;

  private Missing(String type) {
    super(type, null, false, false);
    this.type = type;
  }

  /**
   * The refusal.
   *
   * @param type such as {@code LocationName}, for a {@code NoSuchLocationNameException}
   */
  static InvalidArgumentException of(String type, String message) {
    return new InvalidArgumentException(message, new Missing(type));
  }

  String type() {
    return type;
  }
}
