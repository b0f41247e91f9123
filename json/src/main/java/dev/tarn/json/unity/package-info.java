/** Unity Catalog's objects, which the server answers with and the command line prints. */
@NullMarked
package dev.tarn.json.unity;

import org.jspecify.annotations.NullMarked;
