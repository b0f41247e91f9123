package dev.tarn.json.delta;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.json.Fields;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The end of a catalog-managed Delta table's log, which only the catalog knows.
 *
 * @param unpublished the commits that may not be in {@code _delta_log} yet, oldest first
 */
public record CommitTail(long latest, List<RatifiedCommit> unpublished) {
  /** How many commits may wait to be published. */
  public static final int MAX_UNPUBLISHED = 10;

  public CommitTail {
    unpublished = List.copyOf(unpublished);
  }

  /** Reads a Delta table's document. Empty if its commits do not go through the catalog. */
  public static Optional<CommitTail> in(Fields document) {
    if (!document.has("latest-table-version")) {
      return Optional.empty();
    }
    return Optional.of(
        new CommitTail(
            document.longInteger("latest-table-version"),
            document.objects("commits").stream()
                .map(RatifiedCommit::read)
                .sorted(Comparator.comparingLong(RatifiedCommit::version))
                .toList()));
  }

  public void addTo(ObjectNode document) {
    ArrayNode newestFirst = document.put("latest-table-version", latest).putArray("commits");
    unpublished.forEach(commit -> newestFirst.insert(0, commit.json()));
  }
}
