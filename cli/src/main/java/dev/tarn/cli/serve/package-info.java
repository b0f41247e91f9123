/** {@code serve} and {@code restore}, the only commands that see more of Tarn than its API. */
@NullMarked
package dev.tarn.cli.serve;

import org.jspecify.annotations.NullMarked;
