/** What the rules of all kinds of object share: creating, listing, altering and dropping. */
@NullMarked
package dev.tarn.core.members;

import org.jspecify.annotations.NullMarked;
