package dev.tarn.cli.console;

/** A command has left some of its work undone. */
public final class IncompleteException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public IncompleteException(String message) {
    super(message);
  }
}
