/** Policies, which are rules that are attached to objects. */
@NullMarked
package dev.tarn.api.policy;

import org.jspecify.annotations.NullMarked;
