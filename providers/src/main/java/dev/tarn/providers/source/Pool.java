package dev.tarn.providers.source;

import dev.tarn.api.error.TarnException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Idle Thrift connections to one metastore. The core bounds how many calls run at once, so this
 * neither counts nor waits, and needs no thread. A connection is tried before each use, which is
 * how a source's restart goes unnoticed.
 */
public final class Pool<C, E extends Exception> implements AutoCloseable {
  private final Connections<C, E> connections;
  private final Deque<C> idle = new ArrayDeque<>();
  private boolean closed;

  /** How the connections of one kind begin and end. */
  public interface Connections<C, E extends Exception> {
    C open() throws E;

    boolean answers(C connection);

    /** Whether a failure may have left the connection in the middle of an exchange. */
    boolean isSpoiledBy(Exception failure);

    /** Never fails. */
    void close(C connection);
  }

  /** What is done with a connection. */
  public interface Use<C, T, E extends Exception> {
    T on(C connection) throws E;
  }

  public Pool(Connections<C, E> connections) {
    this.connections = connections;
  }

  public <T> T with(Use<C, T, E> use) throws E {
    C connection = take();
    boolean reusable = false;
    try {
      T result = use.on(connection);
      reusable = true;
      return result;
    } catch (Exception e) {
      reusable = e instanceof TarnException || !connections.isSpoiledBy(e);
      throw e;
    } finally {
      if (!reusable || !keep(connection)) {
        connections.close(connection);
      }
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    closeIdle();
  }

  private C take() throws E {
    C connection = poll();
    if (connection != null) {
      if (connections.answers(connection)) {
        return connection;
      }
      // The others are older, and each could take a timeout to prove it.
      connections.close(connection);
      closeIdle();
    }
    return connections.open();
  }

  private void closeIdle() {
    for (C next = poll(); next != null; next = poll()) {
      connections.close(next);
    }
  }

  private synchronized @Nullable C poll() {
    return idle.pollFirst();
  }

  private synchronized boolean keep(C connection) {
    return !closed && idle.offerFirst(connection);
  }
}
