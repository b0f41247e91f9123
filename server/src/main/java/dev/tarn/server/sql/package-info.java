/** SQL on the server: its route, and both ends of a statement that runs in a worker. */
@NullMarked
package dev.tarn.server.sql;

import org.jspecify.annotations.NullMarked;
