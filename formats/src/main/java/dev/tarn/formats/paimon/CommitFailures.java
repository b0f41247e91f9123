package dev.tarn.formats.paimon;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.formats.table.Failures;
import org.jspecify.annotations.Nullable;

/** Says what became of a commit that Paimon's library has given up. */
final class CommitFailures {
  private CommitFailures() {}

  /** Only finding the snapshot settles anything: a request that is late may still arrive. */
  static RuntimeException explain(
      Throwable failure, TableFolder folder, @Nullable CatalogCommit catalog) {
    Throwable cause =
        isExhausted(failure) && failure.getCause() != null ? failure.getCause() : failure;
    if (catalog != null ? catalog.mayHaveCommitted() : folder.io().mayHaveCommitted()) {
      return new OutcomeUnknownException(
          "the commit may or may not have been made (%s); its files are kept, so look at its history before trying again"
              .formatted(Failures.reason(cause)),
          failure);
    }
    if (isExhausted(cause)) {
      return new ConflictException("other writers kept committing first, or hold its lock", cause);
    }
    return failure instanceof GuardedCommit.Refusal refusal
        ? refusal.reason()
        : (RuntimeException) failure;
  }

  /** Whether Paimon found that another writer has changed the same files. */
  static boolean isConflict(Throwable failure) {
    return !isExhausted(failure) && String.valueOf(failure.getMessage()).contains("conflict");
  }

  /** When its tries run out, Paimon speaks of conflicts whatever the cause. */
  private static boolean isExhausted(Throwable failure) {
    return String.valueOf(failure.getMessage()).startsWith("Commit failed");
  }
}
