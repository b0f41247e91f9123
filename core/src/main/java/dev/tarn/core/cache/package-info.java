/** What decides whether an answer may be cached, and for how long. */
@NullMarked
package dev.tarn.core.cache;

import org.jspecify.annotations.NullMarked;
