/** Tells from its files what format a table has. */
@NullMarked
package dev.tarn.formats.recognition;

import org.jspecify.annotations.NullMarked;
