/** Runs the packaged program as a user would, in processes of its own. */
@NullMarked
package dev.tarn.acceptance;

import org.jspecify.annotations.NullMarked;
