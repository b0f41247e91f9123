/** The store, on SQLite and on PostgreSQL. */
@NullMarked
package dev.tarn.core.store.sql;

import org.jspecify.annotations.NullMarked;
