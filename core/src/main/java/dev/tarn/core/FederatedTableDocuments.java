package dev.tarn.core;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.spi.Document;
import dev.tarn.api.table.TableInfo;
import dev.tarn.core.provider.TableDocuments;
import dev.tarn.core.source.SourceDocuments;
import java.util.List;

/**
 * A source's tables in their format's own terms. Each commit is the source's, and so of one table.
 */
record FederatedTableDocuments(Visit visit, SourceDocuments documents) implements TableDocuments {
  FederatedTableDocuments(Visit visit, String format) {
    this(
        visit,
        visit
            .source()
            .tableDocuments(format)
            .orElseThrow(() -> visit.lacks(format + " metadata to serve")));
  }

  @Override
  public Page<String> names(Name schema, PageRequest page) {
    return new FederatedTables(visit).names(schema, page);
  }

  @Override
  public Document load(Name name) {
    return documents.load(held(name));
  }

  @Override
  public Answer ask(Name name, String question) {
    TableInfo table = new FederatedTables(visit).load(name);
    return new Answer(table, documents.answer(table.name(), question));
  }

  @Override
  public Document stage(Name name, String request) {
    return documents.stage(free(name), request);
  }

  @Override
  public Document register(Name name, String file, boolean overwrite) {
    return visit.changing(
        ObjectKind.TABLE,
        visit.fold(name),
        () -> documents.register(overwrite ? held(name) : free(name), file, overwrite));
  }

  @Override
  public List<Document> commit(List<Request> requests) {
    if (requests.size() > 1) {
      throw visit.lacks("commits to several tables at once");
    }
    Request request = requests.get(0);
    Name name = held(request.table());
    if (request.id() != null && !request.id().equals(visit.idOf(ObjectKind.TABLE, name))) {
      throw new NotFoundException(
          ObjectKind.TABLE, name, "The name %s is now another table's.".formatted(name.display()));
    }
    return List.of(
        visit.changing(
            ObjectKind.TABLE,
            name,
            () ->
                request.creates()
                    ? documents.create(free(name), request.text())
                    : documents.commit(name, request.text())));
  }

  private Name held(Name name) {
    if (!visit.couldHold(name.parent())) {
      throw visit.missing(ObjectKind.TABLE, name);
    }
    return visit.fold(name);
  }

  private Name free(Name given) {
    Name name = visit.fold(given);
    visit.requireFree(ObjectKind.TABLE, name);
    return name;
  }
}
