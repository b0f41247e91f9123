/** Iceberg catalogs that are kept elsewhere, through Iceberg's own catalog classes. */
@NullMarked
package dev.tarn.providers.iceberg;

import org.jspecify.annotations.NullMarked;
