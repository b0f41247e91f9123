/** How whoever asked for some work hears of it. */
@NullMarked
package dev.tarn.engine.progress;

import org.jspecify.annotations.NullMarked;
