package dev.tarn.cli.console;

/** The person at the terminal did not confirm what the command was about to do. */
public final class DeclinedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public DeclinedException(String message) {
    super(message);
  }
}
