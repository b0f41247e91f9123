/** Values as text and as JSON, in both directions and without loss. */
@NullMarked
package dev.tarn.engine.value;

import org.jspecify.annotations.NullMarked;
