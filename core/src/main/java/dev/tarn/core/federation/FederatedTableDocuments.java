package dev.tarn.core.federation;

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
record FederatedTableDocuments(SourceCall call, SourceDocuments documents)
    implements TableDocuments {
  FederatedTableDocuments(SourceCall call, String format) {
    this(
        call,
        call.source()
            .tableDocuments(format)
            .orElseThrow(() -> call.lacks(format + " metadata to serve")));
  }

  @Override
  public Page<String> names(Name schema, PageRequest page) {
    return new FederatedTables(call).names(schema, page);
  }

  @Override
  public Document load(Name name) {
    return documents.load(held(name));
  }

  @Override
  public Answer ask(Name name, String question) {
    TableInfo table = new FederatedTables(call).load(name);
    return new Answer(table, documents.answer(table.name(), question));
  }

  @Override
  public Document stage(Name name, String request) {
    return documents.stage(free(name), request);
  }

  @Override
  public Document register(Name name, String file, boolean overwrite) {
    return call.changing(
        ObjectKind.TABLE,
        call.fold(name),
        () -> documents.register(overwrite ? held(name) : free(name), file, overwrite));
  }

  @Override
  public List<Document> commit(List<Request> requests) {
    if (requests.size() > 1) {
      throw call.lacks("commits to several tables at once");
    }
    Request request = requests.get(0);
    Name name = held(request.table());
    if (request.id() != null && !request.id().equals(call.idOf(ObjectKind.TABLE, name))) {
      throw new NotFoundException(
          ObjectKind.TABLE, name, "The name %s is now another table's.".formatted(name.display()));
    }
    return List.of(
        call.changing(
            ObjectKind.TABLE,
            name,
            () ->
                request.creates()
                    ? documents.create(free(name), request.text())
                    : documents.commit(name, request.text())));
  }

  private Name held(Name name) {
    if (!call.couldHold(name.parent())) {
      throw call.missing(ObjectKind.TABLE, name);
    }
    return call.fold(name);
  }

  private Name free(Name given) {
    Name name = call.fold(given);
    call.requireFree(ObjectKind.TABLE, name);
    return name;
  }
}
