package dev.tarn.formats.iceberg;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.maintenance.FileTotals;
import dev.tarn.api.maintenance.TableSize;
import java.util.Optional;

/** A table's size, from the summary of its current snapshot and without Iceberg's library. */
final class SnapshotTotals {
  private SnapshotTotals() {}

  static Optional<TableSize> of(JsonNode metadata) {
    long current = metadata.path("current-snapshot-id").asLong(-1);
    if (current == -1) {
      return Optional.of(TableSize.EMPTY);
    }
    return metadata
        .path("snapshots")
        .valueStream()
        .filter(snapshot -> snapshot.path("snapshot-id").asLong() == current)
        .findFirst()
        .flatMap(snapshot -> ofSummary(snapshot.path("summary")));
  }

  /** A delete file may outlive the rows that it names, so its count cannot be taken off. */
  private static Optional<TableSize> ofSummary(JsonNode summary) {
    long rows = summary.path("total-records").asLong(-1);
    long files = summary.path("total-data-files").asLong(-1);
    long bytes = summary.path("total-files-size").asLong(-1);
    boolean exact = summary.path("total-delete-files").asLong() == 0;
    return rows < 0 || files < 0 || bytes < 0
        ? Optional.empty()
        : Optional.of(new TableSize(rows, exact, new FileTotals(files, bytes)));
  }
}
