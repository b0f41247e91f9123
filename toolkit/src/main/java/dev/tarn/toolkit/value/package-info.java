/** Values as text and as JSON, in both directions and without loss. */
@NullMarked
package dev.tarn.toolkit.value;

import org.jspecify.annotations.NullMarked;
