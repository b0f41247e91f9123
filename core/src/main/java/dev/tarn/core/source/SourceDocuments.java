package dev.tarn.core.source;

import dev.tarn.api.Name;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.spi.Document;
import dev.tarn.core.provider.TableDocuments;

/**
 * A source's tables in their format's own terms, as {@link TableDocuments} has them. The core has
 * seen that a new table's schema is there and its name free.
 */
public interface SourceDocuments {
  Document load(Name name);

  default String answer(Name name, String question) {
    throw new UnsupportedException("This catalog answers no questions about a table's files.");
  }

  Document stage(Name name, String request);

  Document register(Name name, String file, boolean overwrite);

  Document create(Name name, String request);

  Document commit(Name name, String request);
}
