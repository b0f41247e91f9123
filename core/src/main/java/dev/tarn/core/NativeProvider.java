package dev.tarn.core;

import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.CatalogInfo;
import dev.tarn.api.CatalogType;
import dev.tarn.api.Schemas;
import dev.tarn.api.table.Tables;
import dev.tarn.core.provider.Provider;
import java.util.List;

/**
 * Catalogs whose truth is Tarn's own store. Whatever their type, they hold every kind of object.
 */
record NativeProvider(String name, CatalogType type, Workspace workspace, TableFiles files)
    implements Provider {
  static List<Provider> all(Workspace workspace, TableFiles files) {
    return List.of(
        new NativeProvider(CatalogDefinition.NATIVE, CatalogType.RELATIONAL, workspace, files),
        new NativeProvider("fileset", CatalogType.FILESET, workspace, files),
        new NativeProvider("model", CatalogType.MODEL, workspace, files));
  }

  @Override
  public Schemas schemas(Caller caller, CatalogInfo catalog) {
    return new NativeSchemas(workspace.as(caller));
  }

  @Override
  public Tables tables(Caller caller, CatalogInfo catalog) {
    return new NativeTables(workspace.as(caller), files);
  }
}
