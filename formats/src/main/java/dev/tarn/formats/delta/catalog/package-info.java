/**
 * Delta tables in the terms of Delta's catalog API, and the commits of catalog-managed ones.
 * Nothing here touches a file.
 */
@NullMarked
package dev.tarn.formats.delta.catalog;

import org.jspecify.annotations.NullMarked;
