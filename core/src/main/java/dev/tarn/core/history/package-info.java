/** Reading the change log. */
@NullMarked
package dev.tarn.core.history;

import org.jspecify.annotations.NullMarked;
