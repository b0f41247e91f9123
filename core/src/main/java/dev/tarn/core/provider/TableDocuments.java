package dev.tarn.core.provider;

import dev.tarn.api.Name;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.spi.Document;
import java.util.List;

/**
 * The tables of one format, in that format's own terms. A table of another format is not found,
 * though its name is taken.
 */
public interface TableDocuments {
  /** A request for one table, which it either creates or changes. */
  record Request(Name table, boolean creates, String text) {}

  Page<String> names(Name schema, PageRequest page);

  Document load(Name name);

  /** What a request would create. Nothing is stored or written. */
  Document stage(Name name, String request);

  /** Records the table that a metadata file describes, if asked in place of one of that name. */
  Document register(Name name, String file, boolean overwrite);

  /** Applies requests for distinct tables of one catalog: all of them, or none. */
  List<Document> commit(List<Request> requests);
}
