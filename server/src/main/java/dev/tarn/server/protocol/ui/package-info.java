/** The web UI: pages that are rendered on the server, from what a caller's session tells. */
@NullMarked
package dev.tarn.server.protocol.ui;

import org.jspecify.annotations.NullMarked;
