/** Starts Hive Metastore 2.3. */
@NullMarked
package dev.tarn.acceptance.metastore;

import org.jspecify.annotations.NullMarked;
