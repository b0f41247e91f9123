package dev.tarn.engine.duckdb;

/** DuckDB has not done some work, and has left nothing of it behind. The rows may still be good. */
public final class Declined extends Exception {
  private static final long serialVersionUID = 1;

  public Declined(String reason) {
    super(reason);
  }

  public Declined(Throwable cause) {
    super(cause.getMessage(), cause);
  }
}
