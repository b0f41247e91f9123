/** Functions. Tarn keeps their definitions for engines, and runs none. */
@NullMarked
package dev.tarn.api.function;

import org.jspecify.annotations.NullMarked;
