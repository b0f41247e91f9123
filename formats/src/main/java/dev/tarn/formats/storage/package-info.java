/** Reaching files, locally or in an object store, and writing them so that a crash loses none. */
@NullMarked
package dev.tarn.formats.storage;

import org.jspecify.annotations.NullMarked;
