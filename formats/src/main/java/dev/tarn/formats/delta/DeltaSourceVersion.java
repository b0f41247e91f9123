package dev.tarn.formats.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.tarn.formats.delta.kernel.DeletionVector;
import dev.tarn.formats.delta.kernel.LiveFile;
import dev.tarn.formats.delta.kernel.LoggedMetadata;
import dev.tarn.formats.mirror.FileChanges;
import dev.tarn.formats.mirror.SourceFile;
import dev.tarn.formats.mirror.SourceSchema;
import dev.tarn.formats.mirror.SourceVersion;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.TableFile;
import dev.tarn.storage.Location;
import io.delta.kernel.Snapshot;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One version of a Delta table, for its mirror. */
final class DeltaSourceVersion implements SourceVersion {
  static final String REWRITE =
      "write the table's rows anew, as by tarn table write --mode overwrite";

  private static final ObjectReader ACTIONS = new ObjectMapper().readerFor(JsonNode.class);

  private final DeltaLog log;
  private final long number;
  private final Location commit;
  private final Supplier<Snapshot> snapshot;

  /** This version, or an earlier one with the same metadata. */
  private @Nullable Described described;

  private @Nullable Actions actions;
  private @Nullable Instant time;

  private record Described(LoggedMetadata metadata, DeltaVersion version, SourceSchema schema) {}

  private record Actions(
      List<Location> removed, List<LiveFile> added, boolean changesData, boolean changesMetadata) {}

  DeltaSourceVersion(DeltaLog log, long number, Location commit, Supplier<Snapshot> snapshot) {
    this.log = log;
    this.number = number;
    this.commit = commit;
    this.snapshot = snapshot;
  }

  /**
   * A table that is made anew in the same folder has another id. One whose folder is put back from
   * a backup uses its numbers again, but at other times.
   */
  String positionIn(LoggedMetadata table) {
    return "%s version %s at %s".formatted(table.id(), number, time());
  }

  /** Takes the description of the version before, unless this one changes it. */
  void follow(DeltaSourceVersion previous) throws IOException {
    if (!actions().changesMetadata()) {
      described = previous.described;
    }
  }

  @Override
  public long number() {
    return number;
  }

  @Override
  public String position() {
    return positionIn(described().metadata());
  }

  @Override
  public Instant time() {
    try {
      if (time == null) {
        time = History.timeOf(log.folder(), History.commitInfo(log.folder(), commit), commit);
      }
      return time;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public SourceSchema schema() {
    return described().schema();
  }

  @Override
  public List<SourceFile> files() throws IOException {
    if (described().metadata().version() != number) {
      described = describe(log, snapshot.get());
    }
    return described().version().files(Filter.ALL, false).stream().map(this::source).toList();
  }

  @Override
  public Optional<FileChanges> changes() throws IOException {
    DeltaVersion version = described().version();
    return Optional.of(
        new FileChanges(
            actions().removed(),
            actions().added().stream().map(version::file).map(this::source).toList()));
  }

  @Override
  public boolean keepsRows() throws IOException {
    return !actions().changesData();
  }

  private SourceFile source(TableFile file) {
    return new SourceFile(
        file,
        () ->
            described()
                .version()
                .split(
                    new TableFile(
                        file.location(), file.size(), file.partition(), file.statistics(), null)),
        null);
  }

  private Described described() {
    if (described == null) {
      described = describe(log, snapshot.get());
    }
    return described;
  }

  private static Described describe(DeltaLog log, Snapshot snapshot) {
    LoggedMetadata metadata = LoggedMetadata.of(snapshot);
    ColumnMapping mapping = ColumnMapping.of(metadata.configuration());
    DeltaVersion version = new DeltaVersion(log, snapshot, true);
    return new Described(
        metadata,
        version,
        new SourceSchema(
            FileIds.logical(metadata.schema(), mapping),
            version.stored(),
            mapping == ColumnMapping.ID,
            version.partitionColumns(),
            false,
            REWRITE));
  }

  private Actions actions() throws IOException {
    if (actions != null) {
      return actions;
    }
    List<Location> removed = new ArrayList<>();
    Map<String, LiveFile> added = new LinkedHashMap<>();
    boolean changesData = false;
    boolean changesMetadata = false;
    try (InputStream in = log.folder().storage().open(commit);
        MappingIterator<JsonNode> lines = ACTIONS.readValues(in)) {
      while (lines.hasNextValue()) {
        JsonNode line = lines.nextValue();
        changesMetadata |= line.hasNonNull("metaData") || line.hasNonNull("protocol");
        if (line.hasNonNull("remove")) {
          removed.add(log.folder().dataFile(line.at("/remove/path").asText()));
          changesData |= line.at("/remove/dataChange").asBoolean(true);
        } else if (line.hasNonNull("add")) {
          added.put(line.at("/add/path").asText(), file(line.path("add")));
          changesData |= line.at("/add/dataChange").asBoolean(true);
        }
      }
    }
    actions = new Actions(removed, List.copyOf(added.values()), changesData, changesMetadata);
    return actions;
  }

  private static LiveFile file(JsonNode add) {
    Map<String, @Nullable String> values = new HashMap<>();
    add.path("partitionValues").forEachEntry((name, value) -> values.put(name, value.asText(null)));
    return new LiveFile(
        add.path("path").asText(),
        add.path("size").asLong(),
        add.path("modificationTime").asLong(),
        values,
        vector(add.path("deletionVector")),
        null,
        null);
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
