/** What can go wrong, by category. */
@NullMarked
package dev.tarn.api.error;

import org.jspecify.annotations.NullMarked;
