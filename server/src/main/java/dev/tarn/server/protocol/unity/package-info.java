/** Unity Catalog's REST API. */
@NullMarked
package dev.tarn.server.protocol.unity;

import org.jspecify.annotations.NullMarked;
