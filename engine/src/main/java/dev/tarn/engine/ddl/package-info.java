/** The SQL-like text in which people describe columns. */
@NullMarked
package dev.tarn.engine.ddl;

import org.jspecify.annotations.NullMarked;
