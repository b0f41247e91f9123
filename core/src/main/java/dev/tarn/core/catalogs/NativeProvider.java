package dev.tarn.core.catalogs;

import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.CatalogInfo;
import dev.tarn.api.CatalogType;
import dev.tarn.api.Schemas;
import dev.tarn.api.table.Tables;
import dev.tarn.api.view.Views;
import dev.tarn.core.files.Estate;
import dev.tarn.core.objects.Caller;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.provider.Provider;
import dev.tarn.core.provider.TableDocuments;
import dev.tarn.core.provider.ViewDocuments;
import dev.tarn.core.tables.NativeTableDocuments;
import dev.tarn.core.tables.NativeTables;
import dev.tarn.core.views.NativeViewDocuments;
import dev.tarn.core.views.NativeViews;
import java.util.List;

/**
 * Catalogs whose truth is Tarn's own store. Whatever their type, they hold every kind of object.
 */
public record NativeProvider(String name, CatalogType type, Workspace workspace, Estate estate)
    implements Provider {
  public static List<Provider> all(Workspace workspace, Estate estate) {
    return List.of(
        new NativeProvider(CatalogDefinition.NATIVE, CatalogType.RELATIONAL, workspace, estate),
        new NativeProvider("fileset", CatalogType.FILESET, workspace, estate),
        new NativeProvider("model", CatalogType.MODEL, workspace, estate));
  }

  @Override
  public Schemas schemas(Caller caller, CatalogInfo catalog) {
    return new NativeSchemas(workspace.as(caller));
  }

  @Override
  public Tables tables(Caller caller, CatalogInfo catalog) {
    return new NativeTables(workspace.as(caller), estate);
  }

  @Override
  public Views views(Caller caller, CatalogInfo catalog) {
    return new NativeViews(workspace.as(caller), estate);
  }

  @Override
  public TableDocuments tableDocuments(Caller caller, CatalogInfo catalog, String format) {
    return new NativeTableDocuments(workspace.as(caller), estate, format);
  }

  @Override
  public ViewDocuments viewDocuments(Caller caller, CatalogInfo catalog, String format) {
    return new NativeViewDocuments(workspace.as(caller), estate, estate.formats().view(format));
  }
}
