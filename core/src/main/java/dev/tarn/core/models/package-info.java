/** Machine-learning models and their versions. */
@NullMarked
package dev.tarn.core.models;

import org.jspecify.annotations.NullMarked;
