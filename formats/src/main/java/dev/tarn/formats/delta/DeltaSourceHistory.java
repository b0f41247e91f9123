package dev.tarn.formats.delta;

import dev.tarn.formats.delta.kernel.LiveFile;
import dev.tarn.formats.delta.kernel.LoggedMetadata;
import dev.tarn.formats.delta.kernel.VersionRetention;
import dev.tarn.formats.mirror.SourceHistory;
import dev.tarn.formats.mirror.SourceHistory.Fate;
import dev.tarn.formats.mirror.SourceVersion;
import dev.tarn.json.delta.CommitTail;
import dev.tarn.storage.Location;
import io.delta.kernel.Snapshot;
import io.delta.kernel.SnapshotBuilder;
import io.delta.kernel.TableManager;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The versions of a Delta table, for its mirror. */
final class DeltaSourceHistory implements SourceHistory {
  private final DeltaLog log;
  private final Supplier<SnapshotBuilder> snapshots;
  private final Map<Long, Location> unpublished = new HashMap<>();
  private final Snapshot latest;
  private final long oldestKept;
  private final DeltaSourceVersion current;
  private @Nullable DeltaSourceVersion previous;

  /** {@code tail} is null unless the table is catalog-managed. */
  DeltaSourceHistory(DeltaLog log, @Nullable CommitTail tail) throws IOException {
    this.log = log;
    if (tail == null) {
      snapshots = () -> TableManager.loadSnapshot(log.url());
    } else {
      snapshots = () -> CatalogLog.snapshots(log.folder(), tail);
      tail.unpublished()
          .forEach(
              commit -> unpublished.put(commit.version(), log.folder().staged(commit.fileName())));
    }
    latest = DeltaLog.ifSupported(() -> snapshots.get().build(log.engine()));
    oldestKept = new ExpiredVersions(log.folder()).oldestKept(latest.getVersion());
    current =
        new DeltaSourceVersion(log, latest.getVersion(), commit(latest.getVersion()), () -> latest);
  }

  @Override
  public SourceVersion current() {
    return current;
  }

  /**
   * Kernel replays the log for each snapshot, so a version shares the columns of the one before.
   */
  @Override
  public SourceVersion version(long number) throws IOException {
    if (number == latest.getVersion()) {
      return current;
    }
    DeltaSourceVersion version = at(number);
    if (previous != null && previous.number() == number - 1) {
      version.follow(previous);
    }
    previous = version;
    return version;
  }

  @Override
  public boolean retains(long number) {
    return number >= oldestKept
        && number <= latest.getVersion()
        && log.folder().storage().exists(commit(number));
  }

  @Override
  public Optional<Duration> retention() {
    return Optional.of(VersionRetention.of(latest));
  }

  @Override
  public Fate fateOf(long number, String position) {
    if (number < 0) {
      return Fate.LOST;
    }
    LoggedMetadata table = LoggedMetadata.of(latest);
    if (!position.startsWith(table.id() + " ")) {
      return Fate.REPLACED;
    }
    return retains(number) && position.equals(at(number).positionIn(table))
        ? Fate.CONTINUED
        : Fate.LOST;
  }

  /** The files of the latest version, with their statistics. */
  List<LiveFile> liveFiles() throws IOException {
    return LiveFile.oldestFirst(latest, log.engine(), true);
  }

  private DeltaSourceVersion at(long number) {
    return new DeltaSourceVersion(
        log,
        number,
        commit(number),
        () -> DeltaLog.ifSupported(() -> snapshots.get().atVersion(number).build(log.engine())));
  }

  private Location commit(long number) {
    return unpublished.getOrDefault(number, log.folder().commit(number));
  }
}
