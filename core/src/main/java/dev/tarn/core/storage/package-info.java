/** Where files are, and what the core needs of the systems that keep them. */
@NullMarked
package dev.tarn.core.storage;

import org.jspecify.annotations.NullMarked;
