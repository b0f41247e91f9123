package dev.tarn.api;

/** How much may stand in the way of dropping a metalake or a catalog. */
public enum DropMode {
  /** Only if it is disabled, and empty. */
  IF_DISABLED_AND_EMPTY,
  /** Only if it is empty. */
  IF_EMPTY,
  /** With everything in it. */
  FORCE
}
