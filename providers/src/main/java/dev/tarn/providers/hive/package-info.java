/** Hive metastores, over their Thrift interface. */
@NullMarked
package dev.tarn.providers.hive;

import org.jspecify.annotations.NullMarked;
