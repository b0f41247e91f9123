/** Tags, and the objects and columns that bear them. */
@NullMarked
package dev.tarn.core.tags;

import org.jspecify.annotations.NullMarked;
