/** Paimon's REST API. */
@NullMarked
package dev.tarn.server.protocol.paimon;

import org.jspecify.annotations.NullMarked;
