/** Infers columns from files, and reads files as the rows of given columns. */
@NullMarked
package dev.tarn.toolkit.load;

import org.jspecify.annotations.NullMarked;
