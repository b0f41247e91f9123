package dev.tarn.core;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.spi.Document;
import dev.tarn.core.provider.TableDocuments;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What holds for requests in a table format's own terms, whatever the provider. */
record TableDocumentRules(Router router, String format) implements TableDocuments {
  @Override
  public Page<String> names(Name schema, PageRequest page) {
    return router.tableDocuments(schema, format).names(schema, page);
  }

  @Override
  public Document load(Name name) {
    return of(name).load(name);
  }

  @Override
  public Answer ask(Name name, String question) {
    return of(name).ask(name, question);
  }

  @Override
  public Document stage(Name name, String request) {
    return of(name).stage(name, request);
  }

  @Override
  public Document register(Name name, String file, boolean overwrite) {
    return of(name).register(name, file, overwrite);
  }

  @Override
  public List<Document> commit(List<Request> requests) {
    if (requests.isEmpty()) {
      throw new InvalidArgumentException("A transaction must change at least one table.");
    }
    Name first = requests.get(0).table();
    Set<Name> seen = new HashSet<>();
    for (Request request : requests) {
      Names.checkShape(ObjectKind.TABLE, request.table());
      if (!seen.add(request.table()) || !request.table().prefix(2).equals(first.prefix(2))) {
        throw new InvalidArgumentException(
            "A transaction takes each table once, and all from one catalog; %s breaks that."
                .formatted(request.table().display()));
      }
    }
    return of(first).commit(requests);
  }

  private TableDocuments of(Name table) {
    Names.checkShape(ObjectKind.TABLE, table);
    return router.tableDocuments(table, format);
  }
}
