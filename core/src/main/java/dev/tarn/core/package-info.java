/** The catalog itself. {@link dev.tarn.core.Lakehouse} is the way in. */
@NullMarked
package dev.tarn.core;

import org.jspecify.annotations.NullMarked;
