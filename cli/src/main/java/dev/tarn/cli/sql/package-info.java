/** Running statements for {@code tarn sql}, and its prompt. */
@NullMarked
package dev.tarn.cli.sql;

import org.jspecify.annotations.NullMarked;
