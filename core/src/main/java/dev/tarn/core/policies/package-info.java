/** Policies, the objects that they are attached to, and the maintenance that they ask for. */
@NullMarked
package dev.tarn.core.policies;

import org.jspecify.annotations.NullMarked;
