/** Keeping a table small and quick: its health, compaction, cleanup and statistics. */
@NullMarked
package dev.tarn.api.maintenance;

import org.jspecify.annotations.NullMarked;
