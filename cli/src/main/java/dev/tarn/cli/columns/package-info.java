/** The SQL-like text in which people describe columns. */
@NullMarked
package dev.tarn.cli.columns;

import org.jspecify.annotations.NullMarked;
