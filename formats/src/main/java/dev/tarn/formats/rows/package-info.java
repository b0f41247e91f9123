/** What holds for the rows of every format. */
@NullMarked
package dev.tarn.formats.rows;

import org.jspecify.annotations.NullMarked;
