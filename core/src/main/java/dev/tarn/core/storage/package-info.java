/** The data folder, and what the core does with files. */
@NullMarked
package dev.tarn.core.storage;

import org.jspecify.annotations.NullMarked;
