/** The type system that every protocol and table format maps to. */
@NullMarked
package dev.tarn.api.type;

import org.jspecify.annotations.NullMarked;
