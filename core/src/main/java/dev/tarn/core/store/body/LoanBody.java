package dev.tarn.core.store.body;

import java.util.List;

/**
 * The folders of one object that belong to the store which this one was copied or restored from.
 * Its row is named by the object's id, and outlives the object.
 */
public record LoanBody(List<String> claims) implements BookkeepingBody {}
