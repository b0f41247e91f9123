/**
 * Paimon tables. A table's folder is its truth, and stays a valid table without Tarn: every schema
 * and snapshot is committed by the file that holds it.
 */
@NullMarked
package dev.tarn.formats.paimon;

import org.jspecify.annotations.NullMarked;
