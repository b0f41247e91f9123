/** From files as people save them to records of named cells. Knows nothing of tables. */
@NullMarked
package dev.tarn.cli.input;

import org.jspecify.annotations.NullMarked;
