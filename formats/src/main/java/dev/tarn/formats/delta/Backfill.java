package dev.tarn.formats.delta;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.core.format.TableState;
import dev.tarn.formats.delta.catalog.CatalogManaged;
import dev.tarn.formats.table.Failures;
import dev.tarn.json.delta.CommitTail;
import dev.tarn.json.delta.RatifiedCommit;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.util.List;

/**
 * Checks a client's report that it has copied commits into a catalog-managed table's log. The
 * catalog then forgets them, and nothing else knows which staged file was accepted as a version.
 */
final class Backfill {
  private Backfill() {}

  /** Refuses a change that forgets a commit which the log lacks. */
  static void check(Storage storage, TableState before, TableState after) {
    List<RatifiedCommit> kept = unpublished(after);
    List<RatifiedCommit> forgotten =
        unpublished(before).stream().filter(commit -> !kept.contains(commit)).toList();
    if (forgotten.isEmpty()) {
      return;
    }
    Location location = Location.parse(requireNonNull(before.definition().location()));
    if (!storage.reaches(location)) {
      return;
    }
    try {
      LogFolder folder = new LogFolder(storage, location);
      for (RatifiedCommit commit : forgotten) {
        requirePublished(folder, commit);
      }
    } catch (IOException | RuntimeException e) {
      throw Failures.of("accept the backfill of the Delta table at " + location, e);
    }
  }

  private static void requirePublished(LogFolder folder, RatifiedCommit commit) throws IOException {
    Location staged = folder.staged(commit.fileName());
    Location published = folder.commit(commit.version());
    // A writer may delete the staged file once it has copied it, and then nothing is left to lose.
    if (folder.storage().isFile(staged)
        && !(folder.storage().isFile(published) && folder.areSame(staged, published))) {
      throw new InvalidArgumentException(
          "version %s is not in its log as the catalog accepted it; copy %s to %s, and report that again"
              .formatted(commit.version(), staged.display(), published.display()));
    }
  }

  private static List<RatifiedCommit> unpublished(TableState state) {
    return CatalogManaged.tail(state).map(CommitTail::unpublished).orElse(List.of());
  }
}
