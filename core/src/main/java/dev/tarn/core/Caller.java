package dev.tarn.core;

import dev.tarn.api.Audit;

/**
 * On whose behalf an operation runs.
 *
 * @param protocol the door that the request came through, for the change log
 */
public record Caller(String user, String protocol) {
  /** Tarn at its own housekeeping. */
  static final Caller SYSTEM = anonymous("system");

  /** Someone who wrote a table's files directly, and whose change Tarn follows. */
  static final Caller FILES = anonymous("files");

  public static Caller anonymous(String protocol) {
    return new Caller(Audit.ANONYMOUS, protocol);
  }
}
