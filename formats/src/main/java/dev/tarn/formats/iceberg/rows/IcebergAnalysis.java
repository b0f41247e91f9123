package dev.tarn.formats.iceberg.rows;

import static java.util.Objects.requireNonNull;
import static org.apache.iceberg.puffin.StandardBlobTypes.APACHE_DATASKETCHES_THETA_V1;

import dev.tarn.api.Name;
import dev.tarn.api.maintenance.ColumnStatistics;
import dev.tarn.api.maintenance.TableStatistics;
import dev.tarn.api.spi.Commits;
import dev.tarn.api.type.Column;
import dev.tarn.formats.statistics.SavedStatistics;
import dev.tarn.formats.statistics.ThetaSketch;
import dev.tarn.formats.table.Analysis;
import dev.tarn.formats.table.Retention;
import dev.tarn.formats.table.RowCounts;
import dev.tarn.formats.table.TableVersion;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.iceberg.BlobMetadata;
import org.apache.iceberg.GenericBlobMetadata;
import org.apache.iceberg.GenericStatisticsFile;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.puffin.Blob;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinReader;
import org.apache.iceberg.puffin.PuffinWriter;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequestParser;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * A snapshot's Puffin file: a theta sketch for each column, and one blob of Tarn's own for the
 * rest. A blob's properties are copied into the table's metadata, so no value of a row is in them.
 */
final class IcebergAnalysis implements Analysis {
  private static final String OWN_BLOB = "tarn-column-statistics-v1";
  private static final String NDV = "ndv";

  private final Commits commits;
  private final Name name;
  private final LoadedTable loaded;
  private final Table table;
  private final TableVersion version;
  private final Map<Integer, ThetaSketch> sketches = new TreeMap<>();

  IcebergAnalysis(Commits commits, Name name, LoadedTable loaded, Storage storage) {
    this.commits = commits;
    this.name = name;
    this.loaded = loaded;
    this.table = loaded.table();
    this.version = new IcebergVersion(table, storage, null);
  }

  @Override
  public TableVersion version() {
    return version;
  }

  @Override
  public Optional<TableStatistics> read() throws IOException {
    Map<Long, StatisticsFile> files = new HashMap<>();
    table.statisticsFiles().forEach(file -> files.put(file.snapshotId(), file));
    for (Snapshot snapshot : SnapshotUtil.currentAncestors(table)) {
      StatisticsFile file = files.get(snapshot.snapshotId());
      if (file != null) {
        boolean own =
            file.blobMetadata().stream().anyMatch(blob -> isOwn(blob) && !isCarried(blob, file));
        return Optional.of(own ? readOwn(file) : readDistinct(file, snapshot));
      }
    }
    return Optional.empty();
  }

  private TableStatistics readOwn(StatisticsFile file) throws IOException {
    try (PuffinReader reader = Puffin.read(table.io().newInputFile(file.path())).build()) {
      var own =
          reader.fileMetadata().blobs().stream()
              .filter(blob -> blob.type().equals(OWN_BLOB))
              .toList();
      return SavedStatistics.parse(
              ByteBuffers.toByteArray(reader.readAll(own).iterator().next().second()))
          .describe(version.number(), version.columns(), this::id);
    }
  }

  /** All that Spark and Trino store. */
  private TableStatistics readDistinct(StatisticsFile file, Snapshot snapshot) {
    List<ColumnStatistics> columns = new ArrayList<>();
    for (Column column : version.columns()) {
      file.blobMetadata().stream()
          .filter(blob -> blob.type().equals(APACHE_DATASKETCHES_THETA_V1))
          .filter(blob -> blob.fields().equals(List.of(field(column.name()).fieldId())))
          .findFirst()
          .map(blob -> RowCounts.parse(blob.properties().get(NDV)))
          .ifPresent(
              distinct ->
                  columns.add(
                      new ColumnStatistics(
                          column.name(), column.type(), null, distinct, null, null, null, null)));
    }
    return new TableStatistics(
        snapshot.snapshotId(),
        Instant.ofEpochMilli(snapshot.timestampMillis()),
        snapshot.snapshotId() != version.number(),
        null,
        columns);
  }

  @Override
  public Sketch sketch(Column column) {
    Types.NestedField field = field(column.name());
    ThetaSketch sketch =
        new ThetaSketch(
            value ->
                ByteBuffers.toByteArray(
                    Conversions.toByteBuffer(
                        field.type(), IcebergValues.internal(field.type(), value))));
    sketches.put(field.fieldId(), sketch);
    return sketch;
  }

  @Override
  public Written write(TableStatistics statistics) throws IOException {
    String path =
        loaded.metadataFileLocation("%s-%s.stats".formatted(version.number(), UUID.randomUUID()));
    List<Integer> fields =
        statistics.columns().stream().map(column -> field(column.name()).fieldId()).toList();
    PuffinWriter writer = Puffin.write(table.io().newOutputFile(path)).createdBy("Tarn").build();
    try (writer) {
      sketches.forEach(
          (id, sketch) ->
              writer.add(
                  blob(
                      APACHE_DATASKETCHES_THETA_V1,
                      List.of(id),
                      sketch.toBytes(),
                      Map.of(NDV, Long.toString(sketch.estimate())))));
      writer.add(
          blob(OWN_BLOB, fields, SavedStatistics.of(statistics, this::id).toBytes(), Map.of()));
    }
    StatisticsFile file =
        new GenericStatisticsFile(
            version.number(),
            path,
            writer.fileSize(),
            writer.footerSize(),
            GenericBlobMetadata.from(writer.writtenBlobsMetadata()));
    return commit(List.of(new MetadataUpdate.SetStatistics(file)));
  }

  private Blob blob(
      String type, List<Integer> fields, byte[] data, Map<String, String> properties) {
    Snapshot snapshot = table.currentSnapshot();
    return new Blob(
        type,
        fields,
        snapshot.snapshotId(),
        snapshot.sequenceNumber(),
        ByteBuffer.wrap(data),
        null,
        properties);
  }

  /** Statistics expire with their snapshot, but Trino copies unknown blobs to later ones. */
  @Override
  public Written forgetBounds(Retention retention) {
    List<MetadataUpdate> removals = new ArrayList<>();
    for (StatisticsFile file : table.statisticsFiles()) {
      if (file.blobMetadata().stream()
          .filter(blob -> isOwn(blob) && isCarried(blob, file))
          .map(blob -> table.snapshot(blob.sourceSnapshotId()))
          .anyMatch(
              source ->
                  source == null
                      || !retention.covers(Instant.ofEpochMilli(source.timestampMillis())))) {
        removals.add(new MetadataUpdate.RemoveStatistics(file.snapshotId()));
      }
    }
    return removals.isEmpty() ? Written.NO_VERSION : commit(removals);
  }

  private Written commit(List<MetadataUpdate> updates) {
    String uuid = loaded.current().uuid();
    List<UpdateRequirement> same =
        uuid == null ? List.of() : List.of(new UpdateRequirement.AssertTableUUID(uuid));
    commits.commit(name, UpdateTableRequestParser.toJson(new UpdateTableRequest(same, updates)));
    return Written.NO_VERSION;
  }

  private static boolean isOwn(BlobMetadata blob) {
    return blob.type().equals(OWN_BLOB);
  }

  private static boolean isCarried(BlobMetadata blob, StatisticsFile file) {
    return blob.sourceSnapshotId() != file.snapshotId();
  }

  private Types.NestedField field(String column) {
    return requireNonNull(table.schema().asStruct().field(column));
  }

  private String id(String column) {
    return Integer.toString(field(column).fieldId());
  }
}
