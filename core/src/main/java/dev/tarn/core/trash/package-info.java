/** Dropped objects, until they are restored or purged. */
@NullMarked
package dev.tarn.core.trash;

import org.jspecify.annotations.NullMarked;
