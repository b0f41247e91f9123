/** Delta Lake tables, whose log Delta Kernel reads and writes. */
@NullMarked
package dev.tarn.formats.delta;

import org.jspecify.annotations.NullMarked;
