/** Formats that are only a folder of data files. */
@NullMarked
package dev.tarn.formats.plain;

import org.jspecify.annotations.NullMarked;
