/** The values that a row holds, and how tables store and spell them. */
@NullMarked
package dev.tarn.formats.values;

import org.jspecify.annotations.NullMarked;
