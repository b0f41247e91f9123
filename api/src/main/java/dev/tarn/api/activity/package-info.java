/** What was done to a catalog's objects, what was dropped, and where things are. */
@NullMarked
package dev.tarn.api.activity;

import org.jspecify.annotations.NullMarked;
