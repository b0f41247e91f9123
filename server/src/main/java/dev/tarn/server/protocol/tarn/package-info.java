/** Tarn's own routes, which carry the API's records whole, as no other protocol can. */
@NullMarked
package dev.tarn.server.protocol.tarn;

import org.jspecify.annotations.NullMarked;
