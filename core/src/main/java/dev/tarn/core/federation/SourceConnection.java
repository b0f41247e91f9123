package dev.tarn.core.federation;

import dev.tarn.api.Name;
import dev.tarn.api.error.SourceException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.core.source.Connector;
import dev.tarn.core.source.Source;
import dev.tarn.core.store.body.CatalogBody;
import dev.tarn.storage.Bulkhead;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One registration's way to its source. The first call opens the source. It is closed when the last
 * running call ends, if the connection has been retired or the source has failed.
 */
final class SourceConnection {
  private static final Logger LOG = LoggerFactory.getLogger(SourceConnection.class);

  private final Connector connector;
  private final Map<String, String> properties;
  private final Redactor redactor;
  private final Bulkhead bulkhead;
  private @Nullable FutureTask<Source> opening;
  private @Nullable Source open;
  private int calls;
  private boolean retired;
  private boolean failed;

  SourceConnection(Connector connector, CatalogBody catalog, Bulkhead.Group bulkheads) {
    this.connector = connector;
    this.properties = CatalogSecrets.revealed(catalog);
    this.redactor = new Redactor(catalog.secrets());
    this.bulkhead = bulkheads.add(Source.CONCURRENCY);
  }

  boolean isInMemory() {
    return connector.isInMemory(properties);
  }

  <T> T call(Name catalog, Function<Source, T> work) {
    bulkhead.enter(() -> busy(catalog), () -> silent(catalog));
    FutureTask<Source> source = begin();
    boolean answered = true;
    try {
      return work.apply(await(source));
    } catch (TarnException e) {
      throw e;
    } catch (RuntimeException | LinkageError e) {
      answered = false;
      throw failure(catalog, redactor, e);
    } finally {
      bulkhead.leave(answered);
      close(end(answered));
    }
  }

  /** A call that comes later still works, on a source that is opened for it alone. */
  void retire() {
    Source spent;
    synchronized (this) {
      retired = true;
      spent = takeIfSpent();
    }
    close(spent);
  }

  private synchronized FutureTask<Source> begin() {
    calls++;
    if (opening == null) {
      opening = new FutureTask<>(() -> keep(connector.connect(properties)));
    }
    return opening;
  }

  private synchronized Source keep(Source source) {
    open = source;
    return source;
  }

  /** Calls that arrive together share one attempt to connect, and its failure. */
  private Source await(FutureTask<Source> source) {
    source.run();
    try {
      return source.get();
    } catch (ExecutionException e) {
      synchronized (this) {
        if (source.equals(opening)) {
          opening = null;
        }
      }
      throw e.getCause() instanceof TarnException known
          ? known
          : new IllegalStateException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UnavailableException("The call was interrupted while it connected.", e);
    }
  }

  private synchronized @Nullable Source end(boolean answered) {
    calls--;
    failed = !answered && !isInMemory();
    return takeIfSpent();
  }

  private synchronized @Nullable Source takeIfSpent() {
    if (calls > 0 || !(retired || failed)) {
      return null;
    }
    Source spent = open;
    open = null;
    opening = null;
    return spent;
  }

  private void close(@Nullable Source source) {
    try {
      if (source != null) {
        source.close();
      }
    } catch (RuntimeException e) {
      LOG.warn("A {} source did not close: {}", connector.name(), redactor.explain(e));
    }
  }

  private static TarnException busy(Name catalog) {
    return new UnavailableException(
        "Too many calls are waiting for sources to take another for the catalog %s. Try again shortly."
            .formatted(catalog.display()));
  }

  private static TarnException silent(Name catalog) {
    return new SourceException(
        "The source of the catalog %s has not answered the calls before this one. Check that it is running."
            .formatted(catalog.display()));
  }

  static SourceException failure(Name catalog, Redactor redactor, Throwable cause) {
    String message =
        "The source of the catalog %s failed: %s. Check that it is running, and the catalog's properties."
            .formatted(catalog.display(), redactor.explain(cause));
    Throwable safe = redactor.copy(cause);
    LOG.warn("{}", message);
    LOG.debug("The cause", safe);
    return new SourceException(message, safe);
  }
}
