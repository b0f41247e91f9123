/** What the sources of several providers need alike. */
@NullMarked
package dev.tarn.providers.source;

import org.jspecify.annotations.NullMarked;
