/** Unity Catalog, as the source of an import. */
@NullMarked
package dev.tarn.providers.unity;

import org.jspecify.annotations.NullMarked;
