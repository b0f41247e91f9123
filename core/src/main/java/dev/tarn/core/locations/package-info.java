/** External locations, and the storage credentials that open them. */
@NullMarked
package dev.tarn.core.locations;

import org.jspecify.annotations.NullMarked;
