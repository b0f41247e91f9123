package dev.tarn.acceptance.spark;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * What writers were told of their changes to one table. Each change inserts or deletes one batch of
 * rows, whose number decides their values. One that has failed may have been made all the same.
 */
final class Batches {
  private final Map<Long, Boolean> inserted = new ConcurrentHashMap<>();
  private final Map<Long, Boolean> deleted = new ConcurrentHashMap<>();

  /** A version's rows, as {@code id,batch,part}. */
  record Version(String number, String operation, List<String> rows) {}

  static List<String> rowsOf(long batch) {
    return LongStream.range(0, 3)
        .mapToObj(row -> "%s,%s,%s".formatted(batch * 10 + row, batch, batch % 2))
        .toList();
  }

  void record(boolean isInsert, long batch, boolean acknowledged) {
    (isInsert ? inserted : deleted).put(batch, acknowledged);
  }

  /**
   * Checks the last versions of the table, oldest first. The newest must hold what was
   * acknowledged, and each other must differ from the next by no more than one change.
   */
  void check(List<Version> versions) {
    Set<Long> later = wholeBatches(versions.get(versions.size() - 1));
    assertThat(later)
        .as("the batches of the current version")
        .isSubsetOf(Sets.difference(inserted.keySet(), acknowledged(deleted)))
        .containsAll(Sets.difference(acknowledged(inserted), deleted.keySet()));

    Set<Long> came = new HashSet<>();
    for (int i = versions.size() - 1; i > 0; i--) {
      Version version = versions.get(i);
      String what = "what version %s (%s) changes".formatted(version.number, version.operation);
      Set<Long> earlier = wholeBatches(versions.get(i - 1));
      boolean isMaintenance = version.operation.matches("(?i)OPTIMIZE|COMPACT|REPLACE|VACUUM.*");
      assertThat(Sets.symmetricDifference(earlier, later))
          .as(what)
          .hasSizeLessThanOrEqualTo(isMaintenance ? 0 : 1);
      assertThat(Sets.difference(earlier, later)).as(what).isSubsetOf(deleted.keySet());
      came.addAll(Sets.difference(later, earlier));
      assertThat(Sets.intersection(earlier, came)).as("batches that came twice").isEmpty();
      later = earlier;
    }
  }

  private static Set<Long> wholeBatches(Version version) {
    Set<Long> batches =
        version.rows.stream()
            .map(row -> Long.parseLong(row.split(",", -1)[1]))
            .collect(Collectors.toSet());
    assertThat(version.rows)
        .as("the rows of version %s", version.number)
        .containsExactlyInAnyOrderElementsOf(
            batches.stream().flatMap(batch -> rowsOf(batch).stream()).toList());
    return batches;
  }

  private static Set<Long> acknowledged(Map<Long, Boolean> changes) {
    return Sets.filter(changes.keySet(), changes::get);
  }
}
