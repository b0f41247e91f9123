/** Runs in Spark, and uses nothing else of Tarn's. */
@NullMarked
package dev.tarn.logstore;

import org.jspecify.annotations.NullMarked;
