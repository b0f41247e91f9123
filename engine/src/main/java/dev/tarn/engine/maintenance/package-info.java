/** A table's health, and the work that mends it, written once for all formats. */
@NullMarked
package dev.tarn.engine.maintenance;

import org.jspecify.annotations.NullMarked;
