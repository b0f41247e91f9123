/** Table formats, and the way from a table to its rows. */
@NullMarked
package dev.tarn.formats;

import org.jspecify.annotations.NullMarked;
