/** Unity Catalog's server, for tests. */
@NullMarked
package dev.tarn.acceptance.unityserver;

import org.jspecify.annotations.NullMarked;
