/** Who may do what: owners, grants, and the guards that every operation asks. */
@NullMarked
package dev.tarn.core.access;

import org.jspecify.annotations.NullMarked;
