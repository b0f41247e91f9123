/** Backups, and stores that were restored, moved or copied. */
@NullMarked
package dev.tarn.core.backups;

import org.jspecify.annotations.NullMarked;
