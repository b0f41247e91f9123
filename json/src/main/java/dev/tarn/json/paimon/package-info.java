/**
 * What Paimon's writers and their catalog say to each other, without Paimon's classes. It belongs
 * to the format, since a writer in the catalog's own process says it too.
 */
@NullMarked
package dev.tarn.json.paimon;

import org.jspecify.annotations.NullMarked;
