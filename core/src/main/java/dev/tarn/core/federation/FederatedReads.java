package dev.tarn.core.federation;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.spi.SourceReads;
import dev.tarn.api.type.Column;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.source.SourceRelation;
import dev.tarn.core.store.body.CatalogBody;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Function;
import java.util.function.Supplier;

/** Reads from a source, whose failures are told without the catalog's secrets. */
record FederatedReads(Node catalog, Workspace workspace, Sources sources) implements SourceReads {
  @Override
  public List<Column> columns(ObjectRef relation) {
    return redacting(find(relation)::columns);
  }

  @Override
  public RowReader read(ObjectRef relation, Request request) {
    RowReader rows = find(relation).read(request);
    return new RowReader() {
      @Override
      public List<Column> columns() {
        return rows.columns();
      }

      @Override
      public boolean hasNext() {
        return redacting(rows::hasNext);
      }

      @Override
      public Row next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return rows.next();
      }

      @Override
      public void close() {
        rows.close();
      }
    };
  }

  @Override
  public String explain(ObjectRef relation, Request request) {
    return find(relation).explain(request);
  }

  private SourceRelation find(ObjectRef relation) {
    return calling(
        call -> {
          Name name = call.fold(relation.name());
          if (relation.kind() == ObjectKind.VIEW) {
            new FederatedMembers<>(call, ObjectKind.VIEW, call.source().views()).existing(name);
          } else {
            new FederatedMembers<>(call, ObjectKind.TABLE, call.source().tables()).existing(name);
          }
          return call.source()
              .relation(new ObjectRef(relation.kind(), name))
              .orElseThrow(() -> call.lacks("database to ask for rows"));
        });
  }

  private <T> T calling(Function<SourceCall, T> work) {
    return sources.call(
        catalog, source -> work.apply(new SourceCall(workspace, catalog, source, sources.locks())));
  }

  private <T> T redacting(Supplier<T> work) {
    try {
      return work.get();
    } catch (TarnException e) {
      throw e;
    } catch (RuntimeException e) {
      throw SourceConnection.failure(
          catalog.name(), new Redactor(catalog.body(CatalogBody.class).secrets()), e);
    }
  }
}
