/**
 * Iceberg metadata over the data files of tables that have another format. Each such format is a
 * {@link dev.tarn.formats.mirror.MirrorSource}.
 */
@NullMarked
package dev.tarn.formats.mirror;

import org.jspecify.annotations.NullMarked;
