/** The tree of stored objects, and the edits that change it on behalf of a caller. */
@NullMarked
package dev.tarn.core.objects;

import org.jspecify.annotations.NullMarked;
