package dev.tarn.server.job;

import dev.tarn.core.Lakehouse;
import dev.tarn.core.jobs.JobBell;
import dev.tarn.server.auth.Tickets;
import dev.tarn.server.http.Metrics;
import dev.tarn.server.worker.WorkerPort;
import org.jspecify.annotations.Nullable;

/** A server's part in jobs. Until there is a policy or a job, this is all that there is of it. */
public final class ServerJobs implements JobBell.Listener, AutoCloseable {
  private final Parts parts;
  private @Nullable Foreman foreman;
  private boolean closed;

  /**
   * What jobs need of their server.
   *
   * @param tickets those that the server's own port takes, which are for Spark
   */
  public record Parts(
      Lakehouse lakehouse,
      WorkerPort port,
      JobSettings settings,
      Tickets tickets,
      String url,
      Metrics metrics) {}

  public ServerJobs(Parts parts) {
    this.parts = parts;
  }

  @Override
  public synchronized boolean isAwake() {
    return foreman != null && foreman.isAwake();
  }

  @Override
  public synchronized void wake() {
    if (!closed) {
      if (foreman == null) {
        foreman = new Foreman(parts);
      }
      foreman.wake();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (foreman != null) {
      foreman.close();
    }
  }
}
