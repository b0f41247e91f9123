/** Objects and rows, printed for people or for programs. */
@NullMarked
package dev.tarn.cli.output;

import org.jspecify.annotations.NullMarked;
