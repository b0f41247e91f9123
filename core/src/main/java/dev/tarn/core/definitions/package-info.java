/**
 * What makes a name or a definition valid, and what changes make of one. Nothing here is stored.
 */
@NullMarked
package dev.tarn.core.definitions;

import org.jspecify.annotations.NullMarked;
