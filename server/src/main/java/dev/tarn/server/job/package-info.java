/** Runs jobs in worker processes and in Spark, and drives the scheduler. */
@NullMarked
package dev.tarn.server.job;

import org.jspecify.annotations.NullMarked;
