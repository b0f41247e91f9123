/** One generic store for every kind of object, and the log of its changes. */
@NullMarked
package dev.tarn.core.store;

import org.jspecify.annotations.NullMarked;
