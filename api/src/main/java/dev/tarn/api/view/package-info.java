/** Views: named queries, in one or more dialects of SQL. */
@NullMarked
package dev.tarn.api.view;

import org.jspecify.annotations.NullMarked;
