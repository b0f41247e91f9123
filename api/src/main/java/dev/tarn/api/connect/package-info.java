/** What engines must be told to reach Tarn. */
@NullMarked
package dev.tarn.api.connect;

import org.jspecify.annotations.NullMarked;
