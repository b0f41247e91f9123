/** The SQL-like text in which people describe columns. */
@NullMarked
package dev.tarn.toolkit.columns;

import org.jspecify.annotations.NullMarked;
