/** Finds out who is calling. */
@NullMarked
package dev.tarn.server.auth;

import org.jspecify.annotations.NullMarked;
