package dev.tarn.core.store.sql;

import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.TarnException;
import java.nio.file.Path;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** SQLite's errors, in words that tell an operator what to do. */
final class SqliteFailures {
  private SqliteFailures() {}

  /** A failure that left the store as it was. */
  static StorageException harmless(Path file, SqlConnection.Failed failure) {
    String message =
        switch (code(failure)) {
          case SQLITE_FULL ->
              "The disk that holds %s is full, so nothing was changed. Free some space and try again.";
          case SQLITE_IOERR_WRITE, SQLITE_IOERR_SHMSIZE, SQLITE_IOERR_SHMOPEN ->
              "Cannot write to %s, so nothing was changed. Its disk may be full, or a quota reached.";
          case SQLITE_NOTADB, SQLITE_CORRUPT ->
              "The store %s is damaged, or is not Tarn's. Restore it from a backup.";
          case SQLITE_CANTOPEN, SQLITE_READONLY, SQLITE_READONLY_DIRECTORY ->
              "Cannot open %s for writing. Check its permissions, and that its disk is not full.";
          default -> "The store %s failed: %s";
        };
    return new StorageException(message.formatted(file, failure.getMessage()), failure);
  }

  /** A failed COMMIT. Once its last page is written it may survive, even though the sync failed. */
  static TarnException ofCommit(Path file, SqlConnection.Failed failure) {
    SQLiteErrorCode code = code(failure);
    if (code == SQLiteErrorCode.SQLITE_FULL || code == SQLiteErrorCode.SQLITE_IOERR_WRITE) {
      return harmless(file, failure);
    }
    return new OutcomeUnknownException(
        "The store %s failed while committing, so the change may or may not have been made: %s"
            .formatted(file, failure.getMessage()),
        failure);
  }

  private static SQLiteErrorCode code(SqlConnection.Failed failure) {
    return failure.getCause() instanceof SQLiteException cause
        ? cause.getResultCode()
        : SQLiteErrorCode.UNKNOWN_ERROR;
  }
}
