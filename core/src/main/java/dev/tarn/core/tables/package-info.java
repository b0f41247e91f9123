/** Tables: their rules, and how those of native catalogs are committed and recovered. */
@NullMarked
package dev.tarn.core.tables;

import org.jspecify.annotations.NullMarked;
