/** What is stored of each kind of object, a record to a file. */
@NullMarked
package dev.tarn.core.store.body;

import org.jspecify.annotations.NullMarked;
