/** Filesets, which Unity Catalog calls volumes. */
@NullMarked
package dev.tarn.core.filesets;

import org.jspecify.annotations.NullMarked;
