package dev.tarn.api.rows;

import java.time.Instant;

/** Names one of a table's versions. */
public sealed interface AsOf {
  /** The version that {@link TableRows#history} lists under a number. */
  static AsOf version(long number) {
    return new Version(number);
  }

  /** The version that a tag names, or the latest of a branch. Delta tables have neither. */
  static AsOf tag(String name) {
    return new Tag(name);
  }

  /** The version that was current at a time, which cannot be in the future. */
  static AsOf time(Instant at) {
    return new Time(at);
  }

  /** See {@link #version}. */
  record Version(long number) implements AsOf {}

  /** See {@link #tag}. */
  record Tag(String name) implements AsOf {}

  /** See {@link #time}. */
  record Time(Instant at) implements AsOf {}
}
