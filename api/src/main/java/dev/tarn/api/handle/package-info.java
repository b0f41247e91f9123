/**
 * Handles on a metalake, a catalog and a table, with the short names and the flags that users of
 * Gravitino's and Paimon's Java APIs know. They only call {@link dev.tarn.api.Tarn}.
 */
@NullMarked
package dev.tarn.api.handle;

import org.jspecify.annotations.NullMarked;
