/**
 * Queries. DuckDB parses and executes them. This package resolves their names in the catalog, and
 * finds the files that they need.
 */
@NullMarked
package dev.tarn.engine.sql;

import org.jspecify.annotations.NullMarked;
