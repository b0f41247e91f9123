/** Filesets, which Unity Catalog calls volumes: named folders of any files. */
@NullMarked
package dev.tarn.api.fileset;

import org.jspecify.annotations.NullMarked;
