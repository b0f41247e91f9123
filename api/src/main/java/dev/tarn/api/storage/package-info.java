/** Storage credentials, external locations, and the short-lived access to files that they give. */
@NullMarked
package dev.tarn.api.storage;

import org.jspecify.annotations.NullMarked;
