/** What a source of an import implements. */
@NullMarked
package dev.tarn.core.source.imports;

import org.jspecify.annotations.NullMarked;
