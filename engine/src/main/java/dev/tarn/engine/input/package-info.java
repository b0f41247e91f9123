/** From files as people save them to records of named cells. Knows nothing of tables. */
@NullMarked
package dev.tarn.engine.input;

import org.jspecify.annotations.NullMarked;
