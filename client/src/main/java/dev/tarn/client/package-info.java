/** The Java API over HTTP. Applications reach it through {@link dev.tarn.api.Tarn#connect}. */
@NullMarked
package dev.tarn.client;

import org.jspecify.annotations.NullMarked;
