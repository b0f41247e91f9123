package dev.tarn.api.maintenance;

import dev.tarn.api.type.Type;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a column's values. Null is unknown, or does not apply to the type.
 *
 * @param distinct exact up to 4,096 values, and above that an estimate
 * @param min the least value but NaN, of the class that a row holds
 * @param averageLength of text or bytes, in bytes, rounded up
 */
public record ColumnStatistics(
    String name,
    Type type,
    @Nullable Long nulls,
    @Nullable Long distinct,
    @Nullable Object min,
    @Nullable Object max,
    @Nullable Long averageLength,
    @Nullable Long maxLength) {}
