/** JSON as the store, the server and the client read and write it. */
@NullMarked
package dev.tarn.json;

import org.jspecify.annotations.NullMarked;
