package dev.tarn.formats.iceberg.rows;

import dev.tarn.api.rows.AsOf;
import dev.tarn.api.rows.TableRows.Version;
import dev.tarn.api.spi.Commits;
import dev.tarn.api.spi.VersionSize;
import dev.tarn.api.table.TableInfo;
import dev.tarn.formats.iceberg.IcebergFileIO;
import dev.tarn.formats.table.FileTable;
import dev.tarn.formats.table.Removal;
import dev.tarn.formats.table.TableVersion;
import dev.tarn.formats.table.TableWrite;
import dev.tarn.storage.Storage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.jspecify.annotations.Nullable;

/** An Iceberg table. A version is a snapshot's id. */
record IcebergTable(Commits commits, TableInfo table, Storage storage) implements FileTable {
  @Override
  public List<Version> history() {
    return versions(load().current().snapshots());
  }

  @Override
  public List<VersionSize> sizes() {
    return history().stream()
        .map(
            version ->
                new VersionSize(
                    version,
                    total(version, SnapshotSummary.TOTAL_RECORDS_PROP),
                    total(version, SnapshotSummary.TOTAL_FILE_SIZE_PROP)))
        .toList();
  }

  @Override
  public TableVersion version(@Nullable AsOf asOf) {
    return new IcebergVersion(load().table(), storage, asOf);
  }

  @Override
  public TableWrite begin(Removal removal) {
    return new IcebergWrite(load(), storage, table, removal);
  }

  private LoadedTable load() {
    return new LoadedTable(commits, table.name(), new IcebergFileIO(storage));
  }

  private static @Nullable Long total(Version version, String name) {
    String text = version.summary().getOrDefault(name, "");
    return text.matches("\\d{1,18}") ? Long.valueOf(text) : null;
  }

  private static List<Version> versions(List<Snapshot> snapshots) {
    List<Snapshot> ordered = new ArrayList<>(snapshots);
    // Writers' clocks may differ. Only format version 1 has no sequence numbers.
    ordered.sort(
        Comparator.comparingLong(Snapshot::sequenceNumber)
            .thenComparingLong(Snapshot::timestampMillis));
    Collections.reverse(ordered);
    return ordered.stream()
        .map(
            snapshot ->
                new Version(
                    snapshot.snapshotId(),
                    Instant.ofEpochMilli(snapshot.timestampMillis()),
                    Objects.requireNonNullElse(snapshot.operation(), ""),
                    Objects.requireNonNullElse(snapshot.summary(), Map.of())))
        .toList();
  }
}
