package dev.tarn.cli.console;

import java.io.IOException;

/** The reader of standard output has had enough, as {@code head} does. This is no failure. */
public final class OutputClosedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  OutputClosedException(IOException cause) {
    super(cause);
  }
}
