package dev.tarn.formats.iceberg.scan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.json.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ContentFileParser;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Scan;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;

/** One answer's share of a scan's files. */
final class ScanPage {
  private static final int MAX_FILES = 2_000;
  private static final int BYTES = 4 << 20;
  private static final int BYTES_OF_A_FILE = 600;
  private static final int BYTES_OF_A_FIELD = 100;
  private static final Duration TIME = Duration.ofSeconds(5);

  /** Iceberg holds a snapshot's delete files in memory while it plans. */
  private static final int MAX_DELETE_FILES = 100_000;

  private final TableMetadata table;
  private final FileIO io;
  private final ScanPlan plan;
  private final Schema schema;
  private final Expression filter;
  private final int size;
  private final ObjectNode json = Json.object();
  private final ArrayNode tasks = json.putArray("file-scan-tasks");
  private final Map<String, Integer> deletes = new HashMap<>();

  private ScanPage(TableMetadata table, FileIO io, ScanPlan plan) {
    this.table = table;
    this.io = io;
    this.plan = plan;
    this.schema = requireNonNull(table.schemasById().get(plan.schemaId()));
    this.filter = Predicates.parse(plan.filter(), schema);
    this.size =
        Math.max(
            1,
            Math.min(
                MAX_FILES,
                BYTES
                    / (BYTES_OF_A_FILE
                        + plan.filter().length()
                        + BYTES_OF_A_FIELD * plan.statsFields().size())));
  }

  /** The files from a plan's position on, and the task that gives the rest. */
  static ObjectNode of(TableMetadata table, FileIO io, ScanPlan plan) throws IOException {
    return new ScanPage(table, io, plan).fill();
  }

  private ObjectNode fill() throws IOException {
    List<Snapshot> snapshots = plan.snapshots(table);
    long deadline = System.nanoTime() + TIME.toNanos();
    ScanPlan.Position next = plan.position();
    while (next.snapshot() < snapshots.size()) {
      next = read(snapshots.get(next.snapshot()), next);
      if (next.snapshot() < snapshots.size()
          && (tasks.size() >= size || System.nanoTime() > deadline)) {
        json.putArray("plan-tasks").add(plan.at(next).text());
        break;
      }
    }
    return json;
  }

  /**
   * Reads as many whole manifests as fill a page, or a page of one that is larger. Only the files
   * of a single manifest come in the same order each time.
   */
  private ScanPlan.Position read(Snapshot snapshot, ScanPlan.Position from) throws IOException {
    List<ManifestFile> manifests = manifests(snapshot);
    int end = from.manifest();
    for (long files = 0; end < manifests.size(); end++) {
      files += filesIn(manifests.get(end));
      if (end > from.manifest() && (files > size || from.files() > 0)) {
        break;
      }
    }
    TableSlice slice =
        new TableSlice(table, io, schema, snapshot, manifests.subList(from.manifest(), end));
    int seen = 0;
    try (CloseableIterable<FileScanTask> planned = scan(slice)) {
      for (FileScanTask task : planned) {
        if (end == from.manifest() + 1 && seen == from.files() + size) {
          return new ScanPlan.Position(from.snapshot(), from.manifest(), seen);
        }
        if (seen++ >= from.files()) {
          add(task, slice.specs());
        }
      }
    }
    return end < manifests.size()
        ? new ScanPlan.Position(from.snapshot(), end, 0)
        : new ScanPlan.Position(from.snapshot() + 1, 0, 0);
  }

  private List<ManifestFile> manifests(Snapshot snapshot) {
    if (plan.after() != null) {
      return snapshot.dataManifests(io).stream()
          .filter(manifest -> Objects.equals(manifest.snapshotId(), snapshot.snapshotId()))
          .toList();
    }
    if (snapshot.deleteManifests(io).stream().mapToLong(this::filesIn).sum() > MAX_DELETE_FILES) {
      throw new UnsupportedException(
          "The table has more than %s delete files, which is too many for the server to plan. Compact it, or plan in the client."
              .formatted(MAX_DELETE_FILES));
    }
    return snapshot.dataManifests(io);
  }

  private long filesIn(ManifestFile manifest) {
    return (long) requireNonNullElse(manifest.addedFilesCount(), size)
        + requireNonNullElse(manifest.existingFilesCount(), size);
  }

  private CloseableIterable<FileScanTask> scan(TableSlice slice) {
    long id = slice.currentSnapshot().snapshotId();
    return plan.after() == null
        ? narrowed(slice.newScan())
        : narrowed(slice.newIncrementalAppendScan().fromSnapshotInclusive(id).toSnapshot(id));
  }

  private <S extends Scan<S, FileScanTask, ?>> CloseableIterable<FileScanTask> narrowed(S scan) {
    S filtered = scan.caseSensitive(plan.caseSensitive()).filter(filter);
    return (plan.statsFields().isEmpty()
            ? filtered
            : filtered.includeColumnStats(plan.statsFields()))
        .planFiles();
  }

  private void add(FileScanTask task, Map<Integer, PartitionSpec> specs) {
    ObjectNode entry = tasks.addObject().putRawValue("data-file", describe(task.file(), specs));
    for (DeleteFile file : task.deletes()) {
      // Many deletion vectors share one file.
      int index =
          deletes.computeIfAbsent(
              file.location() + "@" + file.contentOffset(),
              unseen ->
                  json.withArrayProperty("delete-files").addRawValue(describe(file, specs)).size()
                      - 1);
      entry.withArrayProperty("delete-file-references").add(index);
    }
    // Clients take a missing residual for "true", and each can read the filter in its own spelling.
    entry.putRawValue(
        "residual-filter",
        new RawValue(task.residual().op() == Expression.Operation.TRUE ? "true" : plan.filter()));
  }

  private static RawValue describe(ContentFile<?> file, Map<Integer, PartitionSpec> specs) {
    return new RawValue(ContentFileParser.toJson(file, specs.get(file.specId())));
  }
}
