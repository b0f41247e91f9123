package dev.tarn.engine.load;

/** A text could be either of two values. Whoever knows where it came from adds that. */
final class AmbiguousException extends RuntimeException {
  private static final long serialVersionUID = 1;

  AmbiguousException(String message) {
    super(message, null, false, false);
  }
}
