package dev.tarn.formats.rows;

/** What a commit adds. Whatever it throws reaches the caller as it is, and nothing is committed. */
@FunctionalInterface
public interface Contents<E extends Exception> {
  void writeTo(TableWriter writer) throws E;
}
