package dev.tarn.storage;

/** What a write does about a file that already has the name. */
public enum WriteMode {
  /** Fails, and leaves that file untouched. */
  IF_ABSENT,
  /** Takes its place. */
  REPLACE;

  public static WriteMode overwriting(boolean overwrite) {
    return overwrite ? REPLACE : IF_ABSENT;
  }
}
