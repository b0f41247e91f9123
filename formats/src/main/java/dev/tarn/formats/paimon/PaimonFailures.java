package dev.tarn.formats.paimon;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.TarnException;
import dev.tarn.json.paimon.ResourceFault;
import dev.tarn.storage.FileErrors;
import dev.tarn.storage.UnsettledWriteException;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.shade.jackson2.com.fasterxml.jackson.core.JacksonException;

/** Says what Paimon's exceptions mean. Its messages are kept, since they state its rules. */
public final class PaimonFailures {
  private PaimonFailures() {}

  /** Runs library code, which refuses bad input with all kinds of exception. */
  public static <T> T explained(Callable<T> work) {
    try {
      return work.call();
    } catch (Catalog.ColumnNotExistException e) {
      throw ResourceFault.Resource.COLUMN.missing(e.column());
    } catch (Catalog.ColumnAlreadyExistException e) {
      throw ResourceFault.Resource.COLUMN.taken(e.column());
    } catch (Exception e) {
      throw explain(e);
    }
  }

  static void run(Work work) {
    explained(
        () -> {
          work.run();
          return true;
        });
  }

  /** Library code that gives nothing back. */
  interface Work {
    void run() throws Exception;
  }

  static TarnException explain(Exception failure) {
    String message = null;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof TarnException ours) {
        return ours;
      }
      if (cause instanceof UnsettledWriteException) {
        return new OutcomeUnknownException(
            "The change may or may not have been made: %s. Load the table to see."
                .formatted(cause.getMessage()),
            failure);
      }
      if (cause instanceof IOException io && !(cause instanceof JacksonException)) {
        return FileErrors.refusal("use the Paimon table's files", io);
      }
      boolean wrapper =
          cause.getCause() != null && cause.getCause().toString().equals(cause.getMessage());
      if (message == null && !wrapper && !(cause instanceof NullPointerException)) {
        message =
            cause instanceof JacksonException json ? json.getOriginalMessage() : cause.getMessage();
      }
    }
    return new InvalidArgumentException(
        requireNonNullElse(
            message,
            "This is not valid Paimon metadata: a part is missing, or is of the wrong kind."),
        failure);
  }
}
