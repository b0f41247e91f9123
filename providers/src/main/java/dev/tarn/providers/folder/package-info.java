/** A folder or a bucket of tables, as the source of an import. */
@NullMarked
package dev.tarn.providers.folder;

import org.jspecify.annotations.NullMarked;
