/** What the formats share in keeping the statistics of columns. */
@NullMarked
package dev.tarn.formats.statistics;

import org.jspecify.annotations.NullMarked;
