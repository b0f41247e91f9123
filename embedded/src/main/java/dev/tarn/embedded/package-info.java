/** Wires the core, its store and the formats into a catalog on one data folder. */
@NullMarked
package dev.tarn.embedded;

import org.jspecify.annotations.NullMarked;
