/** Views: their rules, and how those of native catalogs are stored. */
@NullMarked
package dev.tarn.core.views;

import org.jspecify.annotations.NullMarked;
