package dev.tarn.engine.maintenance;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.maintenance.FileTotals;
import dev.tarn.formats.table.FileGroup;
import dev.tarn.formats.table.FileGroup.Member;
import dev.tarn.formats.table.TableFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Which files of a table are worth merging.
 *
 * @param current all the data files
 * @param bins each is merged on its own
 */
record CompactionPlan(FileTotals current, List<Bin> bins, long targetBytes) {
  /** A sort keeps its files' ranges apart within one bin, so its bins are as large as is quick. */
  private static final long SORTED_BIN_BYTES = 1L << 30;

  /**
   * When work is worth its cost.
   *
   * @param files the fewest small files that are merged
   * @param share how much of a file must be deleted, or of a bucket new, for it to be written anew
   * @param cheapBytes above this, a file is merged only with others that together are as large.
   *     That keeps a row from being copied after each small append
   * @param surplusMetadata from which on metadata is compacted though no data file is
   */
  record Thresholds(int files, double share, long cheapBytes, long surplusMetadata) {
    static final Thresholds THOROUGH = new Thresholds(2, 0, Long.MAX_VALUE, 10);
    static final Thresholds WHEN_DUE = new Thresholds(5, 0.1, 8 << 20, 50);
  }

  /** Files of one group, oldest first. */
  record Bin(List<Member> members) {
    List<TableFile> files() {
      return members.stream().map(Member::file).toList();
    }

    long bytes() {
      return bytesOf(members);
    }

    long rows() {
      return members.stream().mapToLong(CompactionPlan::rows).sum();
    }

    long deletedRows() {
      return members.stream().mapToLong(Member::deletedRows).sum();
    }
  }

  /** Plans to merge small files and to apply deletes, among the files that are {@code chosen}. */
  static CompactionPlan of(
      List<FileGroup> groups, long targetBytes, Thresholds limits, Predicate<TableFile> chosen) {
    Packing packing = new Packing(targetBytes, limits, chosen);
    return new CompactionPlan(
        totals(groups), groups.stream().flatMap(packing::bins).toList(), targetBytes);
  }

  /** Plans to write all the chosen files anew. */
  static CompactionPlan toSort(
      List<FileGroup> groups, long targetBytes, Predicate<TableFile> chosen) {
    List<Bin> bins = new ArrayList<>();
    for (FileGroup group : groups) {
      List<Member> all = group.members().stream().filter(each -> chosen.test(each.file())).toList();
      pack(all, Math.max(targetBytes, SORTED_BIN_BYTES)).forEach(bin -> bins.add(new Bin(bin)));
    }
    return new CompactionPlan(totals(groups), bins, targetBytes);
  }

  FileTotals rewritten() {
    return bins.stream()
        .map(bin -> new FileTotals(bin.members().size(), bin.bytes()))
        .reduce(FileTotals.NONE, FileTotals::plus);
  }

  /** The data files afterwards, if the rows that are left take as much room as they do now. */
  FileTotals expected() {
    FileTotals totals = current.minus(rewritten());
    for (Bin bin : bins) {
      double left = Math.max(0, 1 - (double) bin.deletedRows() / Math.max(1, bin.rows()));
      long bytes = (long) (bin.bytes() * left);
      totals = totals.plus(new FileTotals(left == 0 ? 0 : Math.max(1, bytes / targetBytes), bytes));
    }
    return totals;
  }

  private record Packing(long targetBytes, Thresholds limits, Predicate<TableFile> chosen) {
    Stream<Bin> bins(FileGroup group) {
      List<Member> members = group.members();
      return switch (group.merging()) {
        case ANY -> binsOf(members.stream().filter(this::isWanted).toList(), true);
        case NEIGHBOURS -> runs(members).stream().flatMap(run -> binsOf(run, false));
        case ALL -> Stream.of(new Bin(members)).filter(this::isDueAsWhole);
        case NONE -> Stream.empty();
      };
    }

    private Stream<Bin> binsOf(List<Member> wanted, boolean mayHaveGaps) {
      return pack(wanted, targetBytes).stream()
          .map(bin -> withoutOutsized(bin, mayHaveGaps))
          .filter(
              bin ->
                  bin.size() >= limits.files()
                      || (bin.size() > 1 && bytesOf(bin) >= targetBytes)
                      || bin.stream().anyMatch(this::hasEnoughDeletes))
          .map(Bin::new);
    }

    /** Any two files that are small fit in one. */
    private boolean isWanted(Member member) {
      return chosen.test(member.file())
          && (member.file().size() < targetBytes / 2 || hasEnoughDeletes(member));
    }

    private boolean hasEnoughDeletes(Member member) {
      return member.deletedRows() > 0 && member.deletedRows() >= limits.share() * rows(member);
    }

    private List<List<Member>> runs(List<Member> members) {
      List<List<Member>> runs = new ArrayList<>();
      int start = 0;
      for (int end = 0; end <= members.size(); end++) {
        if (end == members.size() || !isWanted(members.get(end))) {
          runs.add(members.subList(start, end));
          start = end + 1;
        }
      }
      return runs;
    }

    private List<Member> withoutOutsized(List<Member> bin, boolean mayHaveGaps) {
      Member candidate = mayHaveGaps ? largest(bin) : bin.get(0);
      if (bin.size() == 1 || hasEnoughDeletes(candidate) || !isOutsized(candidate, bin)) {
        return bin;
      }
      return withoutOutsized(
          bin.stream().filter(member -> !member.equals(candidate)).toList(), mayHaveGaps);
    }

    private boolean isOutsized(Member member, List<Member> bin) {
      long size = member.file().size();
      return size > limits.cheapBytes() && size > bytesOf(bin) - size;
    }

    /** Merging keys copies the whole bucket, so enough of it must be new or deleted. */
    private boolean isDueAsWhole(Bin bucket) {
      // What was merged last time is in files of full size, or else in the largest.
      Member largest = largest(bucket.members());
      List<Member> fresh =
          bucket.members().stream()
              .filter(member -> !member.equals(largest) && member.file().size() < targetBytes / 2)
              .toList();
      boolean hasGrown =
          fresh.size() + 1 >= limits.files()
              && (bucket.bytes() <= limits.cheapBytes()
                  || bytesOf(fresh) >= limits.share() * bucket.bytes());
      return bucket.files().stream().anyMatch(chosen)
          && (hasGrown || bucket.deletedRows() >= limits.share() * bucket.rows());
    }
  }

  /** Fills bins in order, each to at least the size. A small rest joins the last. */
  private static List<List<Member>> pack(List<Member> members, long size) {
    List<List<Member>> bins = new ArrayList<>();
    long left = bytesOf(members);
    long filled = 0;
    for (Member member : members) {
      if (bins.isEmpty() || (filled >= size && left >= size / 2)) {
        bins.add(new ArrayList<>());
        filled = 0;
      }
      bins.get(bins.size() - 1).add(member);
      filled += member.file().size();
      left -= member.file().size();
    }
    return bins;
  }

  private static FileTotals totals(List<FileGroup> groups) {
    return groups.stream()
        .map(group -> new FileTotals(group.members().size(), bytesOf(group.members())))
        .reduce(FileTotals.NONE, FileTotals::plus);
  }

  private static Member largest(List<Member> members) {
    return Collections.max(members, Comparator.comparingLong(member -> member.file().size()));
  }

  private static long bytesOf(List<Member> members) {
    return members.stream().mapToLong(member -> member.file().size()).sum();
  }

  private static long rows(Member member) {
    return requireNonNullElse(member.file().statistics().rows(), member.deletedRows());
  }
}
