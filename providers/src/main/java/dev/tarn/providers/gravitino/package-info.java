/** Gravitino, as the source of an import. */
@NullMarked
package dev.tarn.providers.gravitino;

import org.jspecify.annotations.NullMarked;
