/** Sorts rows into the files of their partitions, for any table format. */
@NullMarked
package dev.tarn.formats.partition;

import org.jspecify.annotations.NullMarked;
