package dev.tarn.formats.paimon;

import dev.tarn.formats.mirror.SourceHistory;
import dev.tarn.formats.mirror.SourceVersion;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.LongStream;
import org.apache.paimon.Snapshot;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.utils.SnapshotManager;

/** The snapshots of a Paimon table, for its mirror. Version 0 is the table before its first. */
final class PaimonSourceHistory implements SourceHistory {
  private final TableFolder folder;
  private final SnapshotManager snapshots;
  private final TableSchema schema;
  private final PaimonSourceVersion current;

  PaimonSourceHistory(TableFolder folder) {
    this.folder = folder;
    this.snapshots = folder.snapshots();
    Snapshot latest = snapshots.latestSnapshot();
    this.schema = folder.schema();
    this.current = new PaimonSourceVersion(folder, latest, schema);
  }

  @Override
  public SourceVersion current() {
    return current;
  }

  @Override
  public SourceVersion version(long number) {
    if (number == 0) {
      return new PaimonSourceVersion(folder, null, folder.schemas().schema(0));
    }
    Snapshot snapshot = snapshots.snapshot(number);
    long id = snapshot.schemaId();
    return new PaimonSourceVersion(
        folder, snapshot, id == schema.id() ? schema : folder.schemas().schema(id));
  }

  @Override
  public boolean retains(long number) {
    return snapshots.snapshotExists(Math.max(number, Snapshot.FIRST_SNAPSHOT_ID));
  }

  /** A snapshot's files go when it does. */
  @Override
  public Optional<Duration> retention() {
    return Optional.empty();
  }

  @Override
  public Fate fateOf(long number, String position) {
    String[] parts = position.split(PaimonSourceVersion.SCHEMA, -1);
    long schemaId = Long.parseLong(parts[1]);
    if (schemaId != schema.id() && isReplaced(number, schemaId)) {
      return Fate.REPLACED;
    }
    boolean continued =
        number == 0
            || (retains(number)
                && parts[0].equals(PaimonSourceVersion.positionOf(snapshots.snapshot(number))));
    return continued ? Fate.CONTINUED : Fate.LOST;
  }

  /** A replace numbers the fields afresh, in the schema that follows its empty snapshot. */
  private boolean isReplaced(long number, long schemaId) {
    return LongStream.iterate(
            current.number(), id -> id >= number && snapshots.snapshotExists(id), id -> id - 1)
        .mapToObj(snapshots::snapshot)
        .anyMatch(snapshot -> Replacement.made(snapshot) && snapshot.schemaId() >= schemaId);
  }
}
