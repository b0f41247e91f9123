/** Starts Hive Metastore 3.1. */
@NullMarked
package dev.tarn.acceptance.metastore;

import org.jspecify.annotations.NullMarked;
