/** Finding objects by their words. */
@NullMarked
package dev.tarn.core.search;

import org.jspecify.annotations.NullMarked;
