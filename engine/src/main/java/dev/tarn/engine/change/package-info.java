/**
 * Changes to a table's rows. A statement is cut at its keywords into queries, which are bound as
 * any other. They give the rows that go and those that come, and one commit then replaces the files
 * that held the former.
 */
@NullMarked
package dev.tarn.engine.change;

import org.jspecify.annotations.NullMarked;
