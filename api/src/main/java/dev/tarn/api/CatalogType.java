package dev.tarn.api;

/** What a catalog is meant to hold. */
public enum CatalogType {
  RELATIONAL,
  FILESET,
  MODEL,
  MESSAGING
}
