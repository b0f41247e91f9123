/** Maintenance as jobs: under a lease in this process, or followed on a server. */
@NullMarked
package dev.tarn.engine.job;

import org.jspecify.annotations.NullMarked;
