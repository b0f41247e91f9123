package dev.tarn.acceptance.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.api.maintenance.Analyze;
import dev.tarn.api.rows.Row;
import dev.tarn.api.spi.Document;
import dev.tarn.storage.Location;
import io.airlift.slice.Slices;
import io.airlift.slice.XxHash64;
import io.airlift.stats.cardinality.HyperLogLog;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.datasketches.common.Family;
import org.apache.datasketches.memory.Memory;
import org.apache.datasketches.theta.CompactSketch;
import org.apache.datasketches.theta.SetOperation;
import org.apache.datasketches.theta.UpdateSketch;
import org.apache.iceberg.Files;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinReader;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.ByteBuffers;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The libraries that Trino merges sketches with are fed the same values, and must agree. */
class SketchesIT {
  @RegisterExtension static final Lake LAKE = new Lake();

  static {
    // Airlift asks JOL for the sizes of objects, which would attach a debugger to this process.
    for (String way : List.of("HotspotSA", "Dynamic", "Install")) {
      System.setProperty("jol.skip" + way + "Attach", "true");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 100, 30_000})
  void dataSketchesFindsItsOwnHashesInAPuffinFile(int count) throws IOException {
    TestTable table = analyzed(TableKind.ICEBERG, count);
    Document loaded = table.tarn.commits().load(table.name);
    TableMetadata metadata = TableMetadataParser.fromJson(loaded.text());
    StatisticsFile file = metadata.statisticsFiles().get(0);
    String path = table.storage.localPath(Location.parse(file.path())).orElseThrow().toString();

    assertThat(loaded.text()).doesNotContain("note 0");
    try (PuffinReader reader =
        Puffin.read(Files.localInput(path))
            .withFileSize(file.fileSizeInBytes())
            .withFooterSize(file.fileFooterSizeInBytes())
            .build()) {
      for (var blob : reader.readAll(reader.fileMetadata().blobs().subList(0, 3))) {
        int position = blob.first().inputFields().get(0) - 1;
        Type type = metadata.schema().columns().get(position).type();
        UpdateSketch theirs =
            UpdateSketch.builder().setFamily(Family.ALPHA).setLogNominalEntries(16).build();
        rows(count).stream()
            .filter(row -> row.get(position) != null)
            .forEach(row -> theirs.update(Conversions.toByteBuffer(type, row.get(position))));
        CompactSketch ours =
            CompactSketch.wrap(Memory.wrap(ByteBuffers.toByteArray(blob.second())));

        assertThat(blob.first().type()).isEqualTo("apache-datasketches-theta-v1");
        assertThat(blob.first().properties()).containsEntry("ndv", "" + (long) ours.getEstimate());
        assertThat(ours.getEstimate())
            .isBetween(theirs.getEstimate() * 0.95, theirs.getEstimate() * 1.05);
        assertThat(SetOperation.builder().buildANotB().aNotB(theirs, ours).getEstimate()).isZero();
        assertThat(SetOperation.builder().buildANotB().aNotB(ours, theirs).getEstimate()).isZero();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 60_000})
  void airliftWritesTheSameSummaryOfADeltaColumn(int count) throws IOException {
    TestTable table = analyzed(TableKind.DELTA, count);
    HyperLogLog ids = HyperLogLog.newInstance(4096);
    HyperLogLog notes = HyperLogLog.newInstance(4096);
    ids.makeDense();
    notes.makeDense();
    for (Row row : rows(count)) {
      ids.addHash(XxHash64.hash((int) row.get(0)));
      notes.addHash(XxHash64.hash(Slices.utf8Slice((String) row.get(2))));
    }

    JsonNode stored =
        new ObjectMapper()
            .readTree(
                table.storage.readString(
                    table.folder.resolve("_delta_log/_trino_meta/extended_stats.json")));

    assertThat(stored.at("/columnStatistics/id/ndvSummary").binaryValue())
        .isEqualTo(ids.serialize().getBytes());
    assertThat(stored.at("/columnStatistics/note/ndvSummary").binaryValue())
        .isEqualTo(notes.serialize().getBytes());
  }

  private static TestTable analyzed(TableKind kind, int count) {
    TestTable table = LAKE.create(kind);
    table.append(rows(count));
    table.run(Analyze.DEFAULT);
    return table;
  }

  private static List<Row> rows(int count) {
    return IntStream.range(0, count).mapToObj(id -> Row.of(id, null, "note " + id)).toList();
  }
}
