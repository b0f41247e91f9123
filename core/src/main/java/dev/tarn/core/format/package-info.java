/** What the core needs of a table format. */
@NullMarked
package dev.tarn.core.format;

import org.jspecify.annotations.NullMarked;
