/** Where rows to append come from: CSV files, and samples. */
@NullMarked
package dev.tarn.cli.load;

import org.jspecify.annotations.NullMarked;
