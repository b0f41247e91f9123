/**
 * A table is files. These are the few things that each format gives: its versions, a version's
 * files, and a commit that adds and removes files.
 */
@NullMarked
package dev.tarn.formats.table;

import org.jspecify.annotations.NullMarked;
