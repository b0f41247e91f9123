/** Machine-learning models and their versions. */
@NullMarked
package dev.tarn.api.model;

import org.jspecify.annotations.NullMarked;
