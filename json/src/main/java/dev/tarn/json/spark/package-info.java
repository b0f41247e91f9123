/** Spark's types in JSON and in SQL, which Delta and Unity Catalog have both taken over. */
@NullMarked
package dev.tarn.json.spark;

import org.jspecify.annotations.NullMarked;
