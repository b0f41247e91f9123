/** The rows of a Hive metastore's tables: their partitions, and the files of each SerDe. */
@NullMarked
package dev.tarn.formats.hive;

import org.jspecify.annotations.NullMarked;
