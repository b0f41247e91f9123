/**
 * What Paimon's protocol and its table format both say in JSON. Neither needs Paimon's classes for
 * it.
 */
@NullMarked
package dev.tarn.json.paimon;

import org.jspecify.annotations.NullMarked;
