/** Infers columns from files, and reads files as the rows of given columns. */
@NullMarked
package dev.tarn.engine.load;

import org.jspecify.annotations.NullMarked;
