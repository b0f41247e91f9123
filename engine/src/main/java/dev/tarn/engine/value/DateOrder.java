package dev.tarn.engine.value;

/** The order of day, month and year in a date that is all digits. */
public enum DateOrder {
  DMY,
  MDY,
  YMD
}
