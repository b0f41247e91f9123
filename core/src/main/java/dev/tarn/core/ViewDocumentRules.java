package dev.tarn.core;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.spi.Document;
import dev.tarn.core.provider.ViewDocuments;

/** What holds for requests in a view format's own terms, whatever the provider. */
record ViewDocumentRules(Router router, String format) implements ViewDocuments {
  @Override
  public Document load(Name name) {
    return of(name).load(name);
  }

  @Override
  public Document create(Name name, String request) {
    return of(name).create(name, request);
  }

  @Override
  public Document register(Name name, String file) {
    return of(name).register(name, file);
  }

  @Override
  public Document commit(Name name, String request) {
    return of(name).commit(name, request);
  }

  private ViewDocuments of(Name view) {
    Names.checkShape(ObjectKind.VIEW, view);
    return router.viewDocuments(view, format);
  }
}
