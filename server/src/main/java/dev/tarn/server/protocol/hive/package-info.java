/**
 * The Hive Metastore's protocol. No generated processor has the calls of all its clients, so each
 * call is a method here whose parameters and records mirror the fields that Hive defines for it.
 */
@NullMarked
package dev.tarn.server.protocol.hive;

import org.jspecify.annotations.NullMarked;
