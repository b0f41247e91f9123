package dev.tarn.cli.console;

/** The arguments are wrong in themselves, whatever the catalog holds. */
public final class UsageException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public UsageException(String message) {
    super(message);
  }
}
