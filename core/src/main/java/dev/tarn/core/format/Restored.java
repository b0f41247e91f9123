package dev.tarn.core.format;

/**
 * A table from a backup, as its files allow it to be now.
 *
 * @param later whether that is a later version than the backup's
 */
public record Restored(TableState state, boolean later) {}
