package dev.tarn.core.format;

/** How a table came to be dropped. This is stored. */
public enum Removal {
  /** By itself, with nothing said of its files. */
  DROP,
  /** By itself, and its files are to go. */
  PURGE,
  /** With the schema that held it. */
  CASCADE
}
