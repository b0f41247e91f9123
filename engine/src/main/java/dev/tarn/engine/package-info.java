/**
 * The operations on a table's rows, each written once for all formats. The command line, the web UI
 * and the Java API only call them.
 */
@NullMarked
package dev.tarn.engine;

import org.jspecify.annotations.NullMarked;
