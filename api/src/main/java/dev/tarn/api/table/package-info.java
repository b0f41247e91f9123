/** What a table is, and the operations on tables. */
@NullMarked
package dev.tarn.api.table;

import org.jspecify.annotations.NullMarked;
