package dev.tarn.formats.paimon;

import dev.tarn.api.rows.AsOf;
import dev.tarn.api.rows.TableRows.Version;
import dev.tarn.api.spi.VersionSize;
import dev.tarn.api.table.TableInfo;
import dev.tarn.formats.table.FileTable;
import dev.tarn.formats.table.Removal;
import dev.tarn.formats.table.TableAccess;
import dev.tarn.formats.table.TableVersion;
import dev.tarn.formats.table.TableWrite;
import java.io.IOException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.paimon.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * A Paimon table. A version is a snapshot's id. Commits go straight to the table's folder, which is
 * the commit point of those that go through the catalog too. Only a federated catalog has to see
 * them, since it may have a lock.
 */
record PaimonTable(TableAccess access, TableFolder folder) implements FileTable {
  @Override
  public List<Version> history() throws IOException {
    return newestFirst().map(PaimonTable::describe).toList();
  }

  @Override
  public List<VersionSize> sizes() throws IOException {
    return newestFirst()
        .map(snapshot -> new VersionSize(describe(snapshot), snapshot.totalRecordCount(), null))
        .toList();
  }

  @Override
  public TableVersion version(@Nullable AsOf asOf) throws IOException {
    return asOf == null ? PaimonVersion.latest(folder) : Snapshots.version(folder, asOf);
  }

  @Override
  public TableWrite begin(Removal removal) {
    TableInfo table = access.table();
    CatalogCommit catalog =
        access.isFederated().getAsBoolean()
            ? new CatalogCommit(access.commits(), table.name())
            : null;
    return new PaimonWrite(folder, table.columns(), removal, catalog);
  }

  private Stream<Snapshot> newestFirst() throws IOException {
    return folder.snapshots().safelyGetAllSnapshots().stream()
        .sorted(Comparator.comparingLong(Snapshot::id).reversed());
  }

  private static Version describe(Snapshot snapshot) {
    Map<String, String> summary =
        Map.of(
            "schemaId", Long.toString(snapshot.schemaId()),
            "totalRecordCount", Long.toString(snapshot.totalRecordCount()),
            "deltaRecordCount", Long.toString(snapshot.deltaRecordCount()));
    return new Version(
        snapshot.id(),
        Instant.ofEpochMilli(snapshot.timeMillis()),
        snapshot.commitKind().name(),
        summary);
  }
}
