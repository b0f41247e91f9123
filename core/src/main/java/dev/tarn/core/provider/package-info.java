/** What the core needs of a system that holds a catalog's contents. */
@NullMarked
package dev.tarn.core.provider;

import org.jspecify.annotations.NullMarked;
