/**
 * The one mapping between a Hive Metastore's objects and Tarn's. It works on plain records, which
 * each user fills from its own Thrift classes.
 */
@NullMarked
package dev.tarn.core.hive;

import org.jspecify.annotations.NullMarked;
