/** Rows as the text of a file. */
@NullMarked
package dev.tarn.engine.output;

import org.jspecify.annotations.NullMarked;
