/** Turns a table's files into rows, and rows into files, in the same way for every format. */
@NullMarked
package dev.tarn.formats.rows;

import org.jspecify.annotations.NullMarked;
