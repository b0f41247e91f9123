package dev.tarn.core.federation;

import dev.tarn.api.ObjectKind;
import dev.tarn.api.Schemas;
import dev.tarn.api.error.InternalException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.spi.SourceReads;
import dev.tarn.api.table.Partitions;
import dev.tarn.api.table.Tables;
import dev.tarn.api.topic.Topics;
import dev.tarn.api.view.Views;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.provider.Provider;
import dev.tarn.core.provider.TableDocuments;
import dev.tarn.core.provider.ViewDocuments;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.Function;

/** A catalog whose truth is a source, which is asked at each call. */
public record FederatedProvider(Node catalog, Workspace workspace, Sources sources)
    implements Provider {
  @Override
  public Schemas schemas() {
    return calling(Schemas.class, FederatedSchemas::new);
  }

  @Override
  public Tables tables() {
    return calling(Tables.class, FederatedTables::new);
  }

  @Override
  public Views views() {
    return calling(Views.class, FederatedViews::new);
  }

  @Override
  public Topics topics() {
    return calling(Topics.class, FederatedTopics::new);
  }

  @Override
  public Partitions partitions() {
    return calling(Partitions.class, FederatedPartitions::new);
  }

  @Override
  public SourceReads reads() {
    return new FederatedReads(catalog, workspace, sources);
  }

  @Override
  public TableDocuments tableDocuments(String format) {
    return calling(TableDocuments.class, call -> new FederatedTableDocuments(call, format));
  }

  @Override
  public ViewDocuments viewDocuments(String format) {
    return calling(
        ViewDocuments.class,
        call ->
            call.source()
                .viewDocuments(format)
                .orElseThrow(() -> call.lacks(format + " views to serve")));
  }

  /** Operations of which each runs as one call to the catalog's source. */
  private <T> T calling(Class<T> type, Function<SourceCall, T> operations) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              Node node = workspace.tree().container(catalog.name());
              if (!node.id().equals(catalog.id())) {
                throw new NotFoundException(ObjectKind.CATALOG, catalog.name());
              }
              return sources.call(
                  node,
                  source ->
                      invoke(
                          method,
                          operations.apply(
                              new SourceCall(workspace, node, source, sources.locks())),
                          arguments));
            }));
  }

  private static Object invoke(Method method, Object target, Object[] arguments) {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException failure
          ? failure
          : new IllegalStateException(e.getCause());
    } catch (IllegalAccessException e) {
      throw new InternalException("Cannot call " + method + ".", e);
    }
  }
}
