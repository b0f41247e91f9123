/** Gravitino's REST API. */
@NullMarked
package dev.tarn.server.protocol.gravitino;

import org.jspecify.annotations.NullMarked;
