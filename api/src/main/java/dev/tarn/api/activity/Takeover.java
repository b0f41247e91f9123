package dev.tarn.api.activity;

import java.util.List;

/**
 * The outcome of taking over files from another store.
 *
 * @param objects how many objects' files this store has gained
 * @param remarks a sentence for each table that had moved on
 * @param failures a sentence for each object that could not be taken over
 */
public record Takeover(long objects, List<String> remarks, List<String> failures) {}
