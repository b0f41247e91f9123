/** Temporary access to the files of an object. */
@NullMarked
package dev.tarn.core.leases;

import org.jspecify.annotations.NullMarked;
