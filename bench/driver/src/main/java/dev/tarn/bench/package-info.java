/** The benchmark: Tarn, Iceberg's reference server and a bare HTTP server, in one run. */
@NullMarked
package dev.tarn.bench;

import org.jspecify.annotations.NullMarked;
