/** Where files are, the one interface to them, and what a kind of store has to provide. */
@NullMarked
package dev.tarn.storage;

import org.jspecify.annotations.NullMarked;
