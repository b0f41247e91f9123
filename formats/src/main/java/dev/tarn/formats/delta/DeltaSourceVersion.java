package dev.tarn.formats.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.tarn.formats.delta.kernel.DeletionVector;
import dev.tarn.formats.delta.kernel.LiveFile;
import dev.tarn.formats.delta.kernel.LoggedMetadata;
import dev.tarn.formats.mirror.FileChanges;
import dev.tarn.formats.mirror.SourceSchema;
import dev.tarn.formats.mirror.SourceVersion;
import dev.tarn.formats.parquet.FieldMatch;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.PartIds;
import dev.tarn.formats.table.TableFile;
import dev.tarn.json.delta.CommitTail;
import dev.tarn.storage.Location;
import io.delta.kernel.Snapshot;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The latest version of a Delta table, for its mirror. */
final class DeltaSourceVersion implements SourceVersion {
  static final String REWRITE =
      "write the table's rows anew, as by INSERT OVERWRITE with timestamps in microseconds";

  private static final ObjectReader ACTIONS = new ObjectMapper().readerFor(JsonNode.class);
  private final DeltaLog log;
  private final Map<Long, Location> unpublished = new HashMap<>();
  private final Snapshot snapshot;
  private final DeltaVersion version;

  /** {@code tail} is null unless the table is catalog-managed. */
  DeltaSourceVersion(DeltaLog log, @Nullable CommitTail tail) {

    this.log = log;
    if (tail == null) {
      snapshot = log.latest();
    } else {
      snapshot =
          DeltaLog.ifSupported(() -> CatalogLog.snapshots(log.folder(), tail).build(log.engine()));
      tail.unpublished()
          .forEach(
              commit -> unpublished.put(commit.version(), log.folder().staged(commit.fileName())));
    }
    version = new DeltaVersion(log, snapshot, true);
  }

  @Override
  public SourceSchema schema() {
    return new SourceSchema(
        PartIds.number(
            FileIds.logical(
                LoggedMetadata.of(snapshot).schema(),
                ColumnMapping.of(snapshot.getTableProperties()))),
        version.stored(),
        version.match().by() != FieldMatch.By.NAME,
        version.partitionColumns(),
        false,
        REWRITE);
  }

  @Override
  public String position() {
    return lineage() + snapshot.getVersion();
  }

  @Override
  public List<TableFile> files() throws IOException {
    return version.files(Filter.ALL, false);
  }

  @Override
  public Optional<FileChanges> since(String position) throws IOException {
    if (!position.startsWith(lineage())) {
      return Optional.empty();
    }
    long known = Long.parseLong(position.substring(lineage().length()));
    FileChanges changes = new FileChanges();
    for (long next = known + 1; next <= snapshot.getVersion(); next++) {
      try {
        if (!replay(unpublished.getOrDefault(next, log.folder().commit(next)), changes)) {
          return Optional.empty();
        }
      } catch (NoSuchFileException cleanedOut) {
        return Optional.empty();
      }
    }
    return known <= snapshot.getVersion() ? Optional.of(changes) : Optional.empty();
  }

  /** A table that is made anew in the same folder has another id. */
  private String lineage() {
    return LoggedMetadata.of(snapshot).id() + " version ";
  }

  /** Returns false if the commit's files may have been made for other columns. */
  private boolean replay(Location commit, FileChanges changes) throws IOException {
    List<JsonNode> adds = new ArrayList<>();
    try (InputStream in = log.folder().storage().open(commit);
        MappingIterator<JsonNode> actions = ACTIONS.readValues(in)) {
      while (actions.hasNextValue()) {
        JsonNode action = actions.nextValue();
        if (action.hasNonNull("metaData")) {
          return false;
        } else if (action.hasNonNull("remove")) {
          changes.remove(log.folder().dataFile(action.path("remove").path("path").asText()));
        } else if (action.hasNonNull("add")) {
          adds.add(action.path("add"));
        }
      }
    }
    // A file that gets a new deletion vector is removed and added, in either order.
    for (JsonNode add : adds) {
      Map<String, @Nullable String> values = new HashMap<>();
      add.path("partitionValues")
          .forEachEntry((name, value) -> values.put(name, value.asText(null)));
      changes.put(
          version.file(
              new LiveFile(
                  add.path("path").asText(),
                  add.path("size").asLong(),
                  add.path("modificationTime").asLong(),
                  values,
                  vector(add.path("deletionVector")),
                  null)));
    }
    return true;
  }

  private static @Nullable DeletionVector vector(JsonNode json) {
    return json.isObject()
        ? new DeletionVector(
            json.path("storageType").asText(),
            json.path("pathOrInlineDv").asText(),
            json.hasNonNull("offset") ? json.path("offset").asInt() : null,
            json.path("sizeInBytes").asInt(),
            json.path("cardinality").asLong())
        : null;
  }
}
