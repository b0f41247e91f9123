/** The tables and views of a database, whose rows their catalog reads. */
@NullMarked
package dev.tarn.formats.database;

import org.jspecify.annotations.NullMarked;
