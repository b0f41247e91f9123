/**
 * What Delta's writers and their catalog say to each other. It belongs to the format, since a
 * writer in the catalog's own process says it too.
 */
@NullMarked
package dev.tarn.json.delta;

import org.jspecify.annotations.NullMarked;
