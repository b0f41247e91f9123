/** How Tarn's own modules plug into the API. Applications have no need of this package. */
@NullMarked
package dev.tarn.api.spi;

import org.jspecify.annotations.NullMarked;
