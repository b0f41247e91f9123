package dev.tarn.api.activity;

import java.util.List;

/**
 * The outcome of a restore.
 *
 * @param objects how many the backup held
 * @param borrows whether some files belong to the store that was backed up, and are only read
 * @param remarks a sentence for each table that is not as the backup has it
 * @param failures a sentence for each table that does not open, and each object that is not taken
 *     over
 */
public record Restore(long objects, boolean borrows, List<String> remarks, List<String> failures) {}
