/** The federated providers, each in a package of its own. */
@NullMarked
package dev.tarn.providers;

import org.jspecify.annotations.NullMarked;
