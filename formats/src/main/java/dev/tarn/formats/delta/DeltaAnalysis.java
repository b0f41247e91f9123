package dev.tarn.formats.delta;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.maintenance.TableStatistics;
import dev.tarn.api.type.Column;
import dev.tarn.formats.statistics.SavedStatistics;
import dev.tarn.formats.table.Analysis;
import dev.tarn.formats.table.Retention;
import dev.tarn.formats.table.TableVersion;
import dev.tarn.json.Json;
import dev.tarn.storage.FileInput;
import dev.tarn.storage.Location;
import dev.tarn.storage.WriteMode;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Delta's protocol has statistics only for single files, which are all that Spark reads. Trino
 * keeps sketches in a folder of the log, where no vacuum looks, and Tarn keeps the rest likewise.
 */
final class DeltaAnalysis implements Analysis {
  private static final int TRINO_MODEL_VERSION = 4;

  private final LogFolder log;
  private final TableVersion version;
  private final Location own;
  private final Map<String, String> storedNames = new HashMap<>();
  private final Map<String, TrinoSketch> sketches = new LinkedHashMap<>();

  DeltaAnalysis(LogFolder log, TableVersion version) {
    this.log = log;
    this.version = version;
    this.own = log.location().resolve("_tarn_meta/statistics.json");
    if (version instanceof DeltaVersion logged) {
      for (int i = 0; i < logged.columns().size(); i++) {
        storedNames.put(logged.columns().get(i).name(), logged.stored().get(i).name());
      }
    }
  }

  @Override
  public TableVersion version() {
    return version;
  }

  @Override
  public Optional<TableStatistics> read() throws IOException {
    return saved().map(saved -> saved.describe(version.number(), version.columns(), this::id));
  }

  private Optional<SavedStatistics> saved() throws IOException {
    try (FileInput in = log.storage().open(own)) {
      return Optional.of(SavedStatistics.parse(in.readAllBytes()));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  @Override
  public Sketch sketch(Column column) {
    return sketches.computeIfAbsent(column.name(), name -> new TrinoSketch(column.type()));
  }

  @Override
  public Written write(TableStatistics statistics) throws IOException {
    ObjectNode trino =
        Json.object()
            .put("modelVersion", TRINO_MODEL_VERSION)
            .put("alreadyAnalyzedModifiedTimeMax", statistics.analyzedAt().toString());
    ObjectNode columns = trino.putObject("columnStatistics");
    sketches.keySet().removeAll(((DeltaVersion) version).partitionColumns());
    sketches.forEach((name, sketch) -> columns.set(id(name), sketch.toJson()));
    replace(log.location().resolve("_trino_meta/extended_stats.json"), Json.bytes(trino));
    replace(own, SavedStatistics.of(statistics, this::id).toBytes());
    return Written.NO_VERSION;
  }

  @Override
  public Written forgetBounds(Retention retention) throws IOException {
    SavedStatistics saved = saved().orElse(null);
    if (saved != null
        && saved.version() != version.number()
        && !retention.covers(saved.analyzedAt())
        && !saved.equals(saved.withoutBounds())) {
      replace(own, saved.withoutBounds().toBytes());
    }
    return Written.NO_VERSION;
  }

  private void replace(Location file, byte[] content) throws IOException {
    log.storage().createFolders(file.parent());
    log.storage().write(file, WriteMode.REPLACE, out -> out.write(content));
  }

  private String id(String column) {
    return storedNames.getOrDefault(column, column);
  }
}
