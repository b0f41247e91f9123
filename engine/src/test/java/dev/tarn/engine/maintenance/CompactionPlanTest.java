package dev.tarn.engine.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.rows.Row;
import dev.tarn.engine.maintenance.CompactionPlan.Bin;
import dev.tarn.engine.maintenance.CompactionPlan.Thresholds;
import dev.tarn.formats.table.FileGroup;
import dev.tarn.formats.table.FileGroup.Member;
import dev.tarn.formats.table.FileGroup.Merging;
import dev.tarn.formats.table.FileStatistics;
import dev.tarn.formats.table.TableFile;
import dev.tarn.storage.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CompactionPlanTest {
  private static final long MIB = 1 << 20;
  private static final long TARGET = 128 * MIB;

  private int names;

  @Test
  void fillsBinsInOrderAndLeavesNoSmallRest() {
    assertThat(mebibytes(plan(Merging.ANY, Thresholds.THOROUGH, 60, 100, 60, 60, 50, 50, 50, 9)))
        .containsExactly(List.of(60L, 60L, 60L), List.of(50L, 50L, 50L, 9L));
  }

  @Test
  void rowsWhoseOrderMattersDoNotPassALargeFile() {
    assertThat(mebibytes(plan(Merging.NEIGHBOURS, Thresholds.THOROUGH, 1, 100, 2, 3, 100, 4)))
        .containsExactly(List.of(2L, 3L));
  }

  @Test
  void aPolicyLeavesALargeFileOutUntilAsMuchHasJoinedIt() {
    assertThat(mebibytes(plan(Merging.ANY, Thresholds.WHEN_DUE, 40, 1, 1, 1, 1))).isEmpty();
    assertThat(mebibytes(plan(Merging.ANY, Thresholds.WHEN_DUE, 40, 1, 1, 1, 1, 1)))
        .containsExactly(List.of(1L, 1L, 1L, 1L, 1L));
    assertThat(mebibytes(plan(Merging.ALL, Thresholds.WHEN_DUE, 500, 1, 1, 1, 1, 1))).isEmpty();
    assertThat(mebibytes(plan(Merging.ALL, Thresholds.WHEN_DUE, 500, 20, 20, 20, 20))).hasSize(1);
  }

  @Test
  void underAPolicyAThousandAppendsEndInFewFilesAndAreCopiedFewTimes() {
    List<Member> files = new ArrayList<>();
    long copied = 0;
    for (int i = 0; i < 1000; i++) {
      files.add(file(MIB / 10));
      for (Bin bin : plan(Merging.ANY, Thresholds.WHEN_DUE, List.copyOf(files))) {
        files.removeAll(bin.members());
        files.add(file(bin.bytes()));
        copied += bin.bytes();
      }
    }
    assertThat(files).hasSizeLessThan(10);
    assertThat(copied).isLessThan(15 * 100 * MIB);
  }

  @Test
  void afterAThoroughPlanNothingIsLeftToDo() {
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 200; i++) {
      List<Member> files =
          new ArrayList<>(
              random.longs(random.nextInt(40), 1, TARGET).mapToObj(this::file).toList());
      for (Bin bin : plan(Merging.ANY, Thresholds.THOROUGH, List.copyOf(files))) {
        assertThat(bin.bytes()).isLessThanOrEqualTo(2 * TARGET);
        files.removeAll(bin.members());
        files.add(file(bin.bytes()));
      }
      assertThat(plan(Merging.ANY, Thresholds.THOROUGH, files)).isEmpty();
    }
  }

  private List<Bin> plan(Merging merging, Thresholds limits, long... mebibytes) {
    return plan(merging, limits, LongStream.of(mebibytes).mapToObj(n -> file(n * MIB)).toList());
  }

  private static List<Bin> plan(Merging merging, Thresholds limits, List<Member> files) {
    return CompactionPlan.of(List.of(new FileGroup(merging, files)), TARGET, limits, file -> true)
        .bins();
  }

  private Member file(long bytes) {
    return new Member(
        new TableFile(
            Location.parse("/t/" + names++),
            bytes,
            Row.of(),
            new FileStatistics(bytes, Map.of()),
            null),
        0);
  }

  private static List<List<Long>> mebibytes(List<Bin> bins) {
    return bins.stream()
        .map(bin -> bin.files().stream().map(file -> file.size() / MIB).toList())
        .toList();
  }
}
