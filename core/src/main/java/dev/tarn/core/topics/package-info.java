/** The topics of messaging catalogs. */
@NullMarked
package dev.tarn.core.topics;

import org.jspecify.annotations.NullMarked;
