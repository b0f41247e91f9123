/**
 * Delta tables in the terms of Unity Catalog's APIs, and the commits of catalog-managed ones.
 * Nothing here touches a file.
 */
@NullMarked
package dev.tarn.formats.delta.catalog;

import org.jspecify.annotations.NullMarked;
