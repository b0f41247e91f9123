package dev.tarn.formats.iceberg.rows;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.spi.Commits;
import dev.tarn.api.table.TableInfo;
import dev.tarn.formats.iceberg.IcebergFileIO;
import dev.tarn.formats.iceberg.MetadataText;
import dev.tarn.formats.iceberg.OtherWriters;
import dev.tarn.formats.iceberg.SnapshotWalk;
import dev.tarn.formats.table.Cleanup;
import dev.tarn.formats.table.Expiry;
import dev.tarn.formats.table.FileMarks;
import dev.tarn.formats.table.Retention;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequestParser;

/**
 * The vacuum of an Iceberg table. The catalog takes its snapshots out, and refuses to once they are
 * needed again.
 */
final class IcebergCleanup implements Cleanup {
  private final Commits commits;
  private final TableInfo info;
  private final Storage storage;
  private final TableMetadata first;
  private final SnapshotWalk needed;

  IcebergCleanup(Commits commits, TableInfo info, Storage storage) throws IOException {
    this.commits = commits;
    this.info = info;
    this.storage = storage;
    this.needed = new SnapshotWalk(storage);
    LoadedTable loaded = new LoadedTable(commits, info.name(), new IcebergFileIO(storage));
    // This refuses an encrypted table.
    var unused = loaded.table();
    this.first = loaded.current();
    if (!info.managed()) {
      OtherWriters.refuse(
          storage, Location.parse(requireNonNull(info.location())), () -> load().current());
    }
  }

  @Override
  public Storage storage() {
    return storage;
  }

  @Override
  public Duration retention() {
    return Duration.ofMillis(first.propertyAsLong(TableProperties.MAX_SNAPSHOT_AGE_MS, 0));
  }

  @Override
  public void forgetRemovedFiles() throws IOException {
    RemovedEntries.drop(this::load);
  }

  @Override
  public Expiry plan(Retention retention) {
    TableMetadata table = load().current();
    return new Plan(table, new KeptSnapshots(table, retention), retention.erases());
  }

  @Override
  public void markNeeded(FileMarks marks) throws IOException {
    mark(load().current(), snapshot -> true, marks);
  }

  @Override
  public boolean isLitter(String path) {
    return !Cleanup.isHidden(path) && !path.endsWith("version-hint.text");
  }

  private void mark(TableMetadata table, Predicate<Snapshot> kept, FileMarks marks)
      throws IOException {
    marks.needed(table.metadataFileLocation());
    table.previousFiles().forEach(previous -> marks.needed(previous.file()));
    BiConsumer<Long, String> statistics =
        (id, file) -> {
          if (table.snapshot(id) == null || kept.test(table.snapshot(id))) {
            marks.needed(file);
          } else {
            marks.retired(file);
          }
        };
    table.statisticsFiles().forEach(file -> statistics.accept(file.snapshotId(), file.path()));
    table
        .partitionStatisticsFiles()
        .forEach(file -> statistics.accept(file.snapshotId(), file.path()));
    for (Snapshot snapshot : table.snapshots()) {
      if (kept.test(snapshot)) {
        needed.visit(table, snapshot, marks::needed);
      }
    }
  }

  private LoadedTable load() {
    LoadedTable loaded = new LoadedTable(commits, info.name(), new IcebergFileIO(storage));
    TableMetadata table = loaded.current();
    if (!Objects.equals(table.uuid(), first.uuid())
        || !Location.parseLiteral(table.location()).toString().equals(info.location())
        || !table.propertyAsBoolean(TableProperties.GC_ENABLED, true)) {
      throw new ConflictException(
          "it was replaced, moved or protected since it was loaded; try again");
    }
    return loaded;
  }

  private final class Plan implements Expiry {
    private final TableMetadata table;
    private final KeptSnapshots kept;
    private final List<Snapshot> expiring;
    private final boolean erases;

    Plan(TableMetadata table, KeptSnapshots kept, boolean erases) {
      this.table = table;
      this.kept = kept;
      this.expiring = table.snapshots().stream().filter(each -> !kept.contains(each)).toList();
      this.erases = erases;
    }

    @Override
    public long versions() {
      return expiring.size();
    }

    @Override
    public OptionalLong oldestKept() {
      return OptionalLong.empty();
    }

    @Override
    public List<String> notes() {
      return kept.notes();
    }

    @Override
    public void mark(FileMarks marks) throws IOException {
      IcebergCleanup.this.mark(table, kept::contains, marks);
      // The vacuum may have begun by taking stale statistics off the table.
      first.statisticsFiles().forEach(file -> marks.retired(file.path()));
      SnapshotWalk retired = needed.fork();
      for (Snapshot snapshot : expiring) {
        try {
          retired.visit(table, snapshot, marks::retired);
        } catch (org.apache.iceberg.exceptions.NotFoundException e) {
          // Someone has deleted it already. What it named is left to be found as orphans.
        }
      }
    }

    @Override
    public void commit(boolean deletesFiles) throws IOException {
      List<UpdateRequirement> requirements = new ArrayList<>();
      List<MetadataUpdate> updates = new ArrayList<>();
      if (table.uuid() != null) {
        requirements.add(new UpdateRequirement.AssertTableUUID(table.uuid()));
      }
      for (String ref : kept.expiredRefs()) {
        requirements.add(
            new UpdateRequirement.AssertRefSnapshotID(ref, table.ref(ref).snapshotId()));
        updates.add(new MetadataUpdate.RemoveSnapshotRef(ref));
      }
      if (!expiring.isEmpty()) {
        updates.add(
            new MetadataUpdate.RemoveSnapshots(
                expiring.stream().map(Snapshot::snapshotId).collect(Collectors.toSet())));
      }
      if (!updates.isEmpty()) {
        commits.commit(
            info.name(),
            UpdateTableRequestParser.toJson(new UpdateTableRequest(requirements, updates)));
      }
      if (erases) {
        eraseMetadataLog();
      }
    }

    /** Metadata holds values only in the summaries of partitions, and in those of statistics. */
    private void eraseMetadataLog() throws IOException {
      Location folder = storage.canonical(Location.parseLiteral(table.location()));
      for (TableMetadata.MetadataLogEntry previous : load().current().previousFiles()) {
        Location file = Location.tryParseLiteral(previous.file()).orElse(null);
        if (file != null
            && MetadataText.isMetadataFile(previous.file())
            && folder.contains(storage.canonical(file))
            && storage.isFile(file)) {
          String text = MetadataText.read(storage, previous.file());
          if (text.contains("\"" + SnapshotSummary.CHANGED_PARTITION_PREFIX)
              || text.contains("\"blob-metadata\"")) {
            storage.delete(file);
          }
        }
      }
    }
  }
}
