package dev.tarn.api.maintenance;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Merges small files, applies deletes, and compacts the table's metadata.
 *
 * @param where a condition in SQL; only files that may hold a row of which it is true are rewritten
 * @param sortBy the columns to order the rewritten rows by, in place of the table's own order
 * @param onlyIfDue whether it leaves work for later that gains little for its cost, as a policy
 *     does
 */
public record Optimize(
    @Nullable String where, List<String> sortBy, boolean dryRun, boolean onlyIfDue)
    implements MaintenanceTask {
  public static final Optimize DEFAULT = new Optimize(null, List.of(), false);

  /** What a policy runs. */
  public static final Optimize IF_DUE = new Optimize(null, List.of(), false, true);

  public Optimize {
    sortBy = List.copyOf(sortBy);
  }

  /** Merges all small files, and applies every delete. */
  public Optimize(@Nullable String where, List<String> sortBy, boolean dryRun) {
    this(where, sortBy, dryRun, false);
  }
}
