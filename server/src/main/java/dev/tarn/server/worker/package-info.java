/**
 * Processes in which the server has heavy work done, so that it cannot starve or crash the catalog.
 * Nothing here knows what the work is.
 */
@NullMarked
package dev.tarn.server.worker;

import org.jspecify.annotations.NullMarked;
