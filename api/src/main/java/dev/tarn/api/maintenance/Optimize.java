package dev.tarn.api.maintenance;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Merges small files, applies deletes, and compacts the table's metadata.
 *
 * @param where a condition in SQL; only files that may hold a row of which it is true are rewritten
 * @param sortBy the columns to order the rewritten rows by, in place of the table's own order
 */
public record Optimize(@Nullable String where, List<String> sortBy, boolean dryRun)
    implements MaintenanceTask {
  public static final Optimize DEFAULT = new Optimize(null, List.of(), false);

  public Optimize {
    sortBy = List.copyOf(sortBy);
  }
}
