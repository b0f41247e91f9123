/** Catalogs whose contents live in another system, their source. */
@NullMarked
package dev.tarn.core.federation;

import org.jspecify.annotations.NullMarked;
