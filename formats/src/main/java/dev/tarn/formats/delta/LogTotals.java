package dev.tarn.formats.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.maintenance.FileTotals;
import dev.tarn.api.maintenance.TableSize;
import dev.tarn.core.format.TableState;
import dev.tarn.formats.delta.catalog.CatalogManaged;
import dev.tarn.formats.delta.kernel.DeletionVector;
import dev.tarn.formats.delta.kernel.LiveFile;
import dev.tarn.json.Json;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A table's size. A short log is replayed here, in less time than Kernel takes to load. */
final class LogTotals {
  private static final int SHORT_ON_DISK = 200;
  private static final int SHORT_ELSEWHERE = 10;

  private final Map<String, Live> files = new HashMap<>();

  private record Live(long bytes, @Nullable String statistics, long deleted) {}

  private LogTotals() {}

  /** Empty if a writer has not counted the rows of its files. */
  static Optional<TableSize> of(LogFolder folder, TableState state) throws IOException {
    LogTotals totals = new LogTotals();
    int limit = folder.table().isLocal() ? SHORT_ON_DISK : SHORT_ELSEWHERE;
    if (!CatalogManaged.is(state) && folder.hasCommit(0) && !folder.hasCommit(limit)) {
      totals.replay(folder);
    } else {
      totals.askKernel(folder, state);
    }
    return totals.sum();
  }

  /** A file whose deletion vector changes is removed and added in one commit, in either order. */
  private void replay(LogFolder folder) throws IOException {
    for (long version = 0; folder.hasCommit(version); version++) {
      List<JsonNode> actions =
          folder
              .storage()
              .readString(folder.commit(version))
              .lines()
              .filter(line -> !line.isBlank())
              .map(LogTotals::parse)
              .toList();
      actions.forEach(action -> files.remove(action.path("remove").path("path").asText()));
      for (JsonNode action : actions) {
        JsonNode add = action.path("add");
        if (add.isObject()) {
          files.put(
              add.path("path").asText(),
              new Live(
                  add.path("size").asLong(),
                  add.path("stats").textValue(),
                  add.path("deletionVector").path("cardinality").asLong()));
        }
      }
    }
  }

  private void askKernel(LogFolder folder, TableState state) throws IOException {
    for (LiveFile file :
        new DeltaSourceHistory(new DeltaLog(folder), CatalogManaged.tail(state).orElse(null))
            .liveFiles()) {
      DeletionVector vector = file.deletionVector();
      files.put(
          file.path(),
          new Live(file.size(), file.statistics(), vector == null ? 0 : vector.cardinality()));
    }
  }

  private Optional<TableSize> sum() {
    long rows = 0;
    long bytes = 0;
    for (Live file : files.values()) {
      String statistics = file.statistics();
      long written = statistics == null ? -1 : parse(statistics).path("numRecords").asLong(-1);
      if (written < 0) {
        return Optional.empty();
      }
      rows += written - file.deleted();
      bytes += file.bytes();
    }
    return Optional.of(new TableSize(rows, true, new FileTotals(files.size(), bytes)));
  }

  private static JsonNode parse(String json) {
    return Json.parse(json.getBytes(UTF_8), "The log");
  }
}
