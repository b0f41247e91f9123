/** Tarn's Java API. Start at {@link dev.tarn.api.Tarn}. */
@NullMarked
package dev.tarn.api;

import org.jspecify.annotations.NullMarked;
