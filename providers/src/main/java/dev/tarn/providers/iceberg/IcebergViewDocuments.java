package dev.tarn.providers.iceberg;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.spi.Document;
import dev.tarn.core.provider.ViewDocuments;
import dev.tarn.formats.iceberg.IcebergMetadata;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.requests.CreateViewRequest;
import org.apache.iceberg.rest.requests.CreateViewRequestParser;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequestParser;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewMetadataParser;

/** A catalog's views for Iceberg's REST protocol. */
record IcebergViewDocuments(Backend backend, IcebergViews views) implements ViewDocuments {
  @Override
  public Document load(Name name) {
    return document(views.load(name).current());
  }

  @Override
  public Document create(Name name, String request) {
    backend.checkNew(name);
    CreateViewRequest create =
        IcebergMetadata.explained(() -> CreateViewRequestParser.fromJson(request));
    backend.act(
        ObjectKind.VIEW,
        name,
        () ->
            CatalogHandlers.createView(backend.views(), Backend.namespace(name.parent()), create));
    return load(name);
  }

  @Override
  public Document register(Name name, String file) {
    backend.checkNew(name);
    if (backend.kind() != Backend.Kind.REST) {
      String text = IcebergMetadata.read(backend.storage(), file);
      IcebergMetadata.explained(() -> ViewMetadataParser.fromJson(text));
    }
    backend.act(
        ObjectKind.VIEW, name, () -> backend.views().registerView(Backend.identifier(name), file));
    return load(name);
  }

  @Override
  public Document commit(Name name, String request) {
    return document(
        views.commit(
            name,
            base -> {
              UpdateTableRequest commit = UpdateTableRequestParser.fromJson(request);
              commit.requirements().forEach(requirement -> requirement.validate(base));
              ViewMetadata.Builder builder = ViewMetadata.buildFrom(base);
              commit.updates().forEach(update -> update.applyTo(builder));
              return builder;
            }));
  }

  private static Document document(ViewMetadata view) {
    return new Document(view.metadataFileLocation(), ViewMetadataParser.toJson(view));
  }
}
