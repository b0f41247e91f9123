/** Plans scans for Iceberg's clients, a page at a time. */
@NullMarked
package dev.tarn.formats.iceberg.scan;

import org.jspecify.annotations.NullMarked;
