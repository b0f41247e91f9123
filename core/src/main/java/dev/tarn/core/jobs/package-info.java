/** Jobs, the leases by which they run, and the scheduler that makes them for policies. */
@NullMarked
package dev.tarn.core.jobs;

import org.jspecify.annotations.NullMarked;
