package dev.tarn.core;

import dev.tarn.api.CatalogInfo;
import dev.tarn.api.Name;
import dev.tarn.api.Schemas;
import dev.tarn.api.table.Tables;

/** Hands an operation on a catalog's contents to that catalog's provider. */
record Router(Workspace workspace, Providers providers) {
  Schemas schemas(Name within) {
    CatalogInfo catalog = catalogOf(within);
    return providers.named(catalog.provider()).schemas(workspace.caller(), catalog);
  }

  Tables tables(Name within) {
    CatalogInfo catalog = catalogOf(within);
    return providers.named(catalog.provider()).tables(workspace.caller(), catalog);
  }

  private CatalogInfo catalogOf(Name name) {
    return CatalogRules.describe(workspace.tree().container(name.prefix(Math.min(2, name.size()))));
  }
}
