/** Imports of whole catalogs, and the unregistering of tables. */
@NullMarked
package dev.tarn.core.migration;

import org.jspecify.annotations.NullMarked;
