package dev.tarn.formats.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.formats.mirror.Edition;
import dev.tarn.formats.mirror.FileChanges;
import dev.tarn.formats.mirror.Shape;
import dev.tarn.formats.mirror.SourceFile;
import dev.tarn.json.delta.CommitTail;
import dev.tarn.storage.Location;
import io.delta.kernel.Snapshot;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.deletionvectors.DeletionVectorUtils;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.internal.util.VectorUtils;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The latest version of a Delta table, for its mirror. */
final class DeltaEdition implements Edition {
  static final String REWRITE =
      "write the table's rows anew, as by INSERT OVERWRITE with timestamps in microseconds";

  private static final ObjectReader ACTIONS = new ObjectMapper().readerFor(JsonNode.class);
  private static final Pattern ABSOLUTE = Pattern.compile("(?:[A-Za-z][A-Za-z0-9+.-]*:)?/.*");

  private final Location location;
  private final DeltaLog log;
  private final Map<Long, Location> unpublished = new HashMap<>();
  private final Snapshot snapshot;
  private final Shape shape;
  private final List<Integer> partitions;

  /** {@code tail} is null unless the table is catalog-managed. */
  DeltaEdition(Location location, DeltaLog log, @Nullable CommitTail tail) {
    this.location = location;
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
    String schema = snapshot.getMetadata().getSchemaString();
    ColumnMapping mapping = ColumnMapping.of(snapshot.getTableProperties());
    List<Column> columns = SchemaReader.logical(schema);
    partitions = Partitioning.of(columns, snapshot.getPartitionColumnNames()).partitionPositions();
    shape =
        new Shape(
            columns,
            SchemaReader.physical(schema, mapping),
            mapping == ColumnMapping.ID,
            partitions.stream().map(i -> columns.get(i).name()).toList(),
            false,
            REWRITE);
  }

  @Override
  public Shape shape() {
    return shape;
  }

  @Override
  public String position() {
    return lineage() + snapshot.getVersion();
  }

  @Override
  public List<SourceFile> files() throws IOException {
    List<AddFile> adds = new ArrayList<>();
    try (var scan = Utils.intoRows(snapshot.getScanBuilder().build().getScanFiles(log.engine()))) {
      scan.forEachRemaining(
          row -> adds.add(new AddFile(row.getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL))));
    }
    return adds.stream()
        .sorted(Comparator.comparingLong(AddFile::getModificationTime))
        .map(
            add ->
                file(
                    add.getPath(),
                    add.getSize(),
                    VectorUtils.toJavaMap(add.getPartitionValues()),
                    add.getDeletionVector().orElse(null)))
        .toList();
  }

  @Override
  public Optional<FileChanges> since(String position) throws IOException {
    if (!position.startsWith(lineage())) {
      return Optional.empty();
    }
    long known = Long.parseLong(position.substring(lineage().length()));
    FileChanges changes = new FileChanges();
    for (long version = known + 1; version <= snapshot.getVersion(); version++) {
      try {
        if (!replay(unpublished.getOrDefault(version, log.folder().commit(version)), changes)) {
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
    return snapshot.getMetadata().getId() + " version ";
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
          changes.remove(resolve(action.path("remove").path("path").asText()));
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
          file(
              add.path("path").asText(),
              add.path("size").asLong(),
              values,
              vector(add.path("deletionVector"))));
    }
    return true;
  }

  private SourceFile file(
      String path,
      long size,
      Map<String, ? extends @Nullable String> texts,
      @Nullable DeletionVectorDescriptor vector) {
    Map<String, @Nullable String> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    byName.putAll(texts);
    @Nullable Object[] values = new Object[partitions.size()];
    for (int i = 0; i < values.length; i++) {
      int column = partitions.get(i);
      values[i] =
          PartitionValues.parse(
              shape.columns().get(column), byName.get(shape.stored().get(column).name()));
    }
    return new SourceFile(
        resolve(path),
        size,
        Row.of(values),
        vector == null || vector.getCardinality() == 0
            ? null
            : new SourceFile.Deletions(vector.getUniqueId(), () -> positions(vector)));
  }

  private long[] positions(DeletionVectorDescriptor vector) {
    if (vector.isOnDisk()) {
      SourceFile.requireWithin(log.folder().table(), log.locate(vector.getAbsolutePath(log.url())));
    }
    long[] positions =
        DeletionVectorUtils.loadNewDvAndBitmap(log.engine(), log.url(), vector)._2.toArray();
    Arrays.sort(positions);
    return positions;
  }

  private static @Nullable DeletionVectorDescriptor vector(JsonNode json) {
    return json.isObject()
        ? new DeletionVectorDescriptor(
            json.path("storageType").asText(),
            json.path("pathOrInlineDv").asText(),
            json.hasNonNull("offset") ? Optional.of(json.path("offset").asInt()) : Optional.empty(),
            json.path("sizeInBytes").asInt(),
            json.path("cardinality").asLong())
        : null;
  }

  /** The log spells a file as a URI. */
  private Location resolve(String uri) {
    String literal = URLDecoder.decode(uri.replace("+", "%2B"), UTF_8);
    return ABSOLUTE.matcher(uri).matches()
        ? Location.parseLiteral(literal)
        : location.resolve(literal);
  }
}
