/**
 * What Tarn needs of Delta Kernel and its public API lacks. Only this package uses Kernel's
 * internal classes, which any release may change, and it shows none of them to its callers.
 */
@NullMarked
package dev.tarn.formats.delta.kernel;

import org.jspecify.annotations.NullMarked;
