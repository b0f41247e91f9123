/** Where the files of objects go, and which of them this store may change. */
@NullMarked
package dev.tarn.core.files;

import org.jspecify.annotations.NullMarked;
