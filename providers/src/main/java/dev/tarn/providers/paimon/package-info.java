/** Paimon catalogs that are kept elsewhere, through Paimon's own catalog classes. */
@NullMarked
package dev.tarn.providers.paimon;

import org.jspecify.annotations.NullMarked;
