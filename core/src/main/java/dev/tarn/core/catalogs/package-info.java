/** Metalakes, catalogs and schemas, which hold all other objects. */
@NullMarked
package dev.tarn.core.catalogs;

import org.jspecify.annotations.NullMarked;
