/** The store on a SQLite file that one process owns. */
@NullMarked
package dev.tarn.core.store.sqlite;

import org.jspecify.annotations.NullMarked;
