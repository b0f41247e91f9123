/** Moving files between this machine and a volume. */
@NullMarked
package dev.tarn.cli.volume;

import org.jspecify.annotations.NullMarked;
