package dev.tarn.api.job;

import dev.tarn.api.Name;
import dev.tarn.api.maintenance.MaintenanceTask;
import java.time.Instant;

/**
 * A job.
 *
 * @param name its metalake and its number there, as in {@code default.42}
 * @param user whose rights it runs with
 */
public record JobInfo(
    Name name,
    Name table,
    MaintenanceTask task,
    String user,
    Origin origin,
    Instant createdAt,
    JobStatus status) {
  /** What brought a job about. */
  public enum Origin {
    /** A command or a program runs it in its own process. */
    BY_HAND,
    /** A caller has asked a server to run it. */
    SUBMITTED,
    POLICY
  }
}
