/** Moving a catalog into Tarn, and a table out of it. */
@NullMarked
package dev.tarn.api.migration;

import org.jspecify.annotations.NullMarked;
