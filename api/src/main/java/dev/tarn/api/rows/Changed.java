package dev.tarn.api.rows;

/**
 * How many rows one commit has changed.
 *
 * @param version as in {@link TableRows.Appended}
 */
public record Changed(long inserted, long updated, long deleted, long version) {}
