/** Loading a table from files, from standard input, or with sample rows. */
@NullMarked
package dev.tarn.cli.load;

import org.jspecify.annotations.NullMarked;
