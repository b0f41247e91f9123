package dev.tarn.core.provider;

import dev.tarn.api.Name;
import dev.tarn.api.spi.Document;

/** Views, whoever made them, in the terms of one format. */
public interface ViewDocuments {
  Document load(Name name);

  Document create(Name name, String request);

  /** Records the view that a metadata file describes. */
  Document register(Name name, String file);

  Document commit(Name name, String request);
}
