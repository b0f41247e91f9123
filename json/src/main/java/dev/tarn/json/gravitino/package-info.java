/** Gravitino's forms for types, columns, layouts and functions. */
@NullMarked
package dev.tarn.json.gravitino;

import org.jspecify.annotations.NullMarked;
