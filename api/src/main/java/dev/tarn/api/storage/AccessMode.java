package dev.tarn.api.storage;

/** What may be done with files. */
public enum AccessMode {
  READ,
  READ_WRITE
}
