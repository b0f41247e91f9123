package dev.tarn.api;

import java.util.Locale;

/** The kinds of object that a catalog service holds. */
public enum ObjectKind {
  METALAKE,
  CATALOG,
  SCHEMA,
  TABLE,
  VIEW,
  TOPIC,
  PARTITION,
  COLUMN,
  FILESET,
  FUNCTION,
  MODEL,
  MODEL_VERSION,
  CREDENTIAL,
  EXTERNAL_LOCATION,
  TAG,
  /** The tags that one object and its columns carry. */
  TAGGING,
  POLICY,
  /** The policies that are attached to one object. */
  BINDING,
  /** The custom statistics of one table. */
  STATISTICS,
  JOB,
  USER,
  GROUP,
  ROLE,
  TOKEN,
  /** The owner of one object, and the privileges that are granted on it. */
  GRANT,
  /** What a store records about itself. */
  STORE;

  /** The kind as the first word of a sentence, such as "Table". */
  public String title() {
    return name().charAt(0) + noun().substring(1);
  }

  /** The kind inside a sentence, such as "table". */
  public String noun() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
