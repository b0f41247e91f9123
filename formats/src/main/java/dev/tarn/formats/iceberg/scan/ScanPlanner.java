package dev.tarn.formats.iceberg.scan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.core.format.ScanStep;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;

/**
 * Answers the planning requests of Iceberg's REST protocol, a few at a time. Each plan is complete
 * at once.
 */
public final class ScanPlanner {
  private static final int WAIT_SECONDS = 10;

  /** An id is part of a path. */
  private static final int MAX_ID_LENGTH = 2_000;

  private final Semaphore running = new Semaphore(4, true);
  private final Semaphore admitted = new Semaphore(16);

  /**
   * The body of the answer.
   *
   * @return empty for a plan or a task that the table does not have, or no longer has the snapshots
   *     of
   */
  public Optional<String> answer(TableMetadata table, ScanStep step, FileIO io) {
    Optional<ScanPlan> plan =
        step.kind() == ScanStep.Kind.REQUEST
            ? Optional.of(ScanPlan.of(table, step.text()))
            : ScanPlan.parse(table, step.text());
    return plan.map(
        found -> {
          ObjectNode page = inTurn(() -> page(table, io, found));
          if (step.kind() != ScanStep.Kind.TASK) {
            page.put("status", "completed");
          }
          if (step.kind() == ScanStep.Kind.REQUEST) {
            String id = found.text();
            page.put("plan-id", id.length() <= MAX_ID_LENGTH ? id : UUID.randomUUID().toString());
          }
          return page.toString();
        });
  }

  private static ObjectNode page(TableMetadata table, FileIO io, ScanPlan plan) {
    try {
      return ScanPage.of(table, io, plan);
    } catch (TarnException e) {
      throw e;
    } catch (IOException | RuntimeException e) {

      throw Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
          .filter(TarnException.class::isInstance)
          .map(TarnException.class::cast)
          .findFirst()
          .orElseGet(
              () ->
                  new UnsupportedException(
                      "Cannot plan the scan, since a manifest is missing, damaged or encrypted. Load the table again, or plan in the client.",
                      e));
    }
  }

  private <T> T inTurn(Supplier<T> work) {
    if (!admitted.tryAcquire()) {
      throw busy();
    }
    try {
      if (!running.tryAcquire(WAIT_SECONDS, TimeUnit.SECONDS)) {
        throw busy();
      }
      try {
        return work.get();
      } finally {
        running.release();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UnavailableException("The server is stopping. Try again.", e);
    } finally {
      admitted.release();
    }
  }

  private static UnavailableException busy() {
    return new UnavailableException(
        "Too many scans are being planned. Try again shortly, or plan in the client.");
  }
}
