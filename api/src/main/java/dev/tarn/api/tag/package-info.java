/** Tags, which mark objects and columns. */
@NullMarked
package dev.tarn.api.tag;

import org.jspecify.annotations.NullMarked;
