package dev.tarn.formats.paimon;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.AsOf;
import dev.tarn.formats.table.Tags;
import dev.tarn.formats.table.Timeline;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.paimon.Snapshot;
import org.apache.paimon.utils.SnapshotManager;

/** Finds a table's snapshots. */
final class Snapshots {
  private Snapshots() {}

  static PaimonVersion version(TableFolder folder, AsOf asOf) throws IOException {
    if (asOf instanceof AsOf.Tag tag) {
      if (isTag(folder, tag.name())) {
        return PaimonVersion.tagged(folder, tag.name());
      }
      return PaimonVersion.latest(branch(folder, tag.name()));
    }
    Snapshot snapshot = numbered(folder, asOf);
    return new PaimonVersion(folder, folder.schemas().schema(snapshot.schemaId()), snapshot.id());
  }

  /** A snapshot that the main branch has, or had. */
  static Snapshot onMain(TableFolder folder, AsOf asOf) throws IOException {
    if (!(asOf instanceof AsOf.Tag tag)) {
      return numbered(folder, asOf);
    }
    if (isTag(folder, tag.name())) {
      return folder.tags().getOrThrow(tag.name()).trimToSnapshot();
    }
    throw new InvalidArgumentException(
        "'%s' is a branch, and a Paimon branch has snapshots and columns of its own; give a version, a tag or a time"
            .formatted(branch(folder, tag.name()).branch()));
  }

  private static boolean isTag(TableFolder folder, String name) {
    return folder.tags().tagExists(TableFolder.checkName(name));
  }

  private static TableFolder branch(TableFolder folder, String name) {
    List<String> names = new ArrayList<>(folder.table().branchManager().branches());
    names.add(TableFolder.MAIN);
    if (!names.contains(name)) {
      names.addAll(folder.tags().allTagNames());
      throw Tags.unknown(name, names);
    }
    return folder.on(name);
  }

  private static Snapshot numbered(TableFolder folder, AsOf asOf) throws IOException {
    SnapshotManager snapshots = folder.snapshots();
    long id =
        asOf instanceof AsOf.Time time
            ? currentAt(snapshots, time.at())
            : ((AsOf.Version) asOf).number();
    if (snapshots.snapshotExists(id)) {
      return snapshots.snapshot(id);
    }
    Long oldest = snapshots.earliestSnapshotId();
    if (oldest == null) {
      throw new InvalidArgumentException(
          "it has no version %s, as nothing has been written to it".formatted(id));
    }
    throw new InvalidArgumentException(
        id >= Snapshot.FIRST_SNAPSHOT_ID && id < oldest
            ? "it has no version %s, which has expired; the oldest that it keeps is %s"
                .formatted(id, oldest)
            : "it has no version %s; the latest is %s".formatted(id, snapshots.latestSnapshotId()));
  }

  private static long currentAt(SnapshotManager snapshots, Instant time) throws IOException {
    List<Long> ids = snapshots.snapshotIdStream().sorted(Comparator.reverseOrder()).toList();
    return Timeline.versionAt(
        time,
        ids.stream()
            .map(
                id ->
                    new Timeline.Entry(
                        id, Instant.ofEpochMilli(snapshots.snapshot(id).timeMillis())))
            .iterator());
  }
}
