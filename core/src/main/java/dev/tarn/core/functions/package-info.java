/** Functions and their overloads. */
@NullMarked
package dev.tarn.core.functions;

import org.jspecify.annotations.NullMarked;
