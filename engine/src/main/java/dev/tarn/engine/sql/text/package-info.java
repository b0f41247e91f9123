/** SQL as it was typed: its words, where its statements end, and where an error lies in it. */
@NullMarked
package dev.tarn.engine.sql.text;

import org.jspecify.annotations.NullMarked;
