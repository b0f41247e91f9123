/** Finds the store and the credentials for each location. All the stores are listed here. */
@NullMarked
package dev.tarn.storage.routing;

import org.jspecify.annotations.NullMarked;
