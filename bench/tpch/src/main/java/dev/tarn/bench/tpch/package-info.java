/** TPC-H's tables and queries, and DuckDB's own answers to them. */
@NullMarked
package dev.tarn.bench.tpch;

import org.jspecify.annotations.NullMarked;
