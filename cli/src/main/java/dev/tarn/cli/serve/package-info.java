/** The {@code serve} command, the only one that sees more of Tarn than its API. */
@NullMarked
package dev.tarn.cli.serve;

import org.jspecify.annotations.NullMarked;
