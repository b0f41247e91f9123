/** Reading and writing a table's rows. */
@NullMarked
package dev.tarn.api.rows;

import org.jspecify.annotations.NullMarked;
