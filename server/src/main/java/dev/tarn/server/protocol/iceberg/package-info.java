/** The Iceberg REST catalog protocol. */
@NullMarked
package dev.tarn.server.protocol.iceberg;

import org.jspecify.annotations.NullMarked;
