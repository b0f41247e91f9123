/** Thrift's binary protocol on a port of its own. It knows no service's calls. */
@NullMarked
package dev.tarn.server.thrift;

import org.jspecify.annotations.NullMarked;
