/** Jobs, which are the runs of maintenance tasks. */
@NullMarked
package dev.tarn.api.job;

import org.jspecify.annotations.NullMarked;
