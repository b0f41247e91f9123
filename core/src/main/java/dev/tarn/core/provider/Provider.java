package dev.tarn.core.provider;

import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.CatalogInfo;
import dev.tarn.api.CatalogType;
import dev.tarn.api.Schemas;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.Partitions;
import dev.tarn.api.table.Tables;
import dev.tarn.api.topic.Topics;
import dev.tarn.api.view.Views;
import dev.tarn.core.objects.Caller;

/**
 * Where the truth about a catalog's contents lives. The core has found the catalog and seen that it
 * is in use before it asks for any operations.
 */
public interface Provider {
  /** The name that a {@link CatalogDefinition#provider} gives. */
  String name();

  CatalogType type();

  Schemas schemas(Caller caller, CatalogInfo catalog);

  Tables tables(Caller caller, CatalogInfo catalog);

  Views views(Caller caller, CatalogInfo catalog);

  TableDocuments tableDocuments(Caller caller, CatalogInfo catalog, String format);

  ViewDocuments viewDocuments(Caller caller, CatalogInfo catalog, String format);

  default Topics topics(Caller caller, CatalogInfo catalog) {
    throw new UnsupportedException(
        "Catalog %s has no topics. A kafka catalog has.".formatted(catalog.name().display()));
  }

  default Partitions partitions(Caller caller, CatalogInfo catalog) {
    throw new UnsupportedException(
        "Catalog %s keeps no lists of partitions. A hive catalog does."
            .formatted(catalog.name().display()));
  }
}
