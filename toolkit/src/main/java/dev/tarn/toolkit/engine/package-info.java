/** What engines must be told to reach Tarn. */
@NullMarked
package dev.tarn.toolkit.engine;

import org.jspecify.annotations.NullMarked;
