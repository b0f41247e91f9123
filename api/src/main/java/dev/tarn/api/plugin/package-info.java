/** Finds the modules that implement the API. Applications do not use this. */
@NullMarked
package dev.tarn.api.plugin;

import org.jspecify.annotations.NullMarked;
