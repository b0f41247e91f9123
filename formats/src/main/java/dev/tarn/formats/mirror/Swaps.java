package dev.tarn.formats.mirror;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.formats.mirror.Entries.Inspection;
import dev.tarn.formats.mirror.SnapshotFiles.Entry;
import dev.tarn.formats.mirror.SnapshotFiles.Swap;
import dev.tarn.formats.table.TableFile;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;

/**
 * Works out how the entries of a snapshot must change.
 *
 * @param source the folder of the source table
 * @param held the snapshot's files, which this leaves as they are
 */
record Swaps(Location source, SnapshotFiles held, Entries entries, Copies copies) {
  /** What a change of columns asks of the files that stay. */
  enum Review {
    NONE,
    /** Each was checked against the old columns only. */
    CHECK,
    /** PyIceberg before 0.12 fails on a bound that has the width of the column's former type. */
    RESTATE
  }

  /** The swaps, by whether the source made them or the mirror has to. */
  record Plan(List<Swap> changed, List<Swap> restated) {}

  Plan after(FileChanges changes) throws IOException {
    return plan(
        changes.removed().stream().map(SnapshotFiles::key).collect(Collectors.toSet()),
        changes.added(),
        Review.NONE);
  }

  Plan toward(List<SourceFile> files, Review review) throws IOException {
    return plan(held.keys(), files, review);
  }

  private Plan plan(Set<UUID> removed, List<SourceFile> present, Review review) throws IOException {
    Set<UUID> gone = new HashSet<>(removed);
    present.forEach(file -> gone.remove(key(file)));
    List<SourceFile> due =
        present.stream().filter(file -> review != Review.NONE || !isHeldAsItIs(file)).toList();
    due.forEach(file -> ForeignFiles.requireWithin(source, file.file().location()));
    List<Finding> findings = Readers.map(due, file -> inspect(file, review));
    Predicate<Finding> copied = chooseCopies(findings, gone);

    Plan plan = new Plan(new ArrayList<>(), new ArrayList<>());
    gone.stream()
        .filter(key -> held.get(key) != null)
        .forEach(key -> plan.changed().add(new Swap(key, held.get(key), null, false)));
    for (Finding finding : findings) {
      SourceFile file = finding.file();
      Entry before = held.get(key(file));
      DataFile data =
          copied.test(finding)
              ? entries.copy(file, copies.write(file, entries.schema()))
              : requireNonNull(finding.found().data());
      boolean keepsData =
          before != null
              && review != Review.RESTATE
              && before.data().location().equals(data.location());
      boolean unchanged = isHeldAsItIs(file);
      if (!unchanged || !keepsData) {
        (unchanged ? plan.restated() : plan.changed())
            .add(new Swap(key(file), before, entry(file, data), keepsData));
      }
    }
    return plan;
  }

  private record Finding(SourceFile file, Inspection found) {}

  private Finding inspect(SourceFile file, Review review) {
    Entry before = held.get(key(file));
    return new Finding(
        file,
        before == null || review != Review.NONE
            ? entries.inspect(file)
            : new Inspection(before.data(), null, false));
  }

  private Entry entry(SourceFile file, DataFile data) throws IOException {
    TableFile.Deletes deletes = file.file().deletes();
    return new Entry(data, deletes == null ? null : entries.deletes(data, deletes));
  }

  /** All that want a copy if there is room for them, and otherwise those that need one. */
  private Predicate<Finding> chooseCopies(List<Finding> findings, Set<UUID> gone) {
    Predicate<Finding> wanted = each -> each.found().wantsCopy();
    Predicate<Finding> needed = each -> each.found().obstacle() != null;
    if (findings.stream().noneMatch(wanted) || fit(findings, wanted, gone)) {
      return wanted;
    }
    Finding first = findings.stream().filter(needed).findFirst().orElse(null);
    if (first == null || fit(findings, needed, gone)) {
      return needed;
    }
    throw new UnsupportedException(
        "its file %s %s, and such files exceed the %s MiB that a mirror copies; %s"
            .formatted(
                first.file().file().location(),
                first.found().obstacle(),
                Copies.MAX_BYTES >> 20,
                entries.schema().source().rewrite()));
  }

  private boolean fit(List<Finding> findings, Predicate<Finding> copied, Set<UUID> gone) {
    Set<UUID> staying = new HashSet<>(held.keys());
    staying.removeAll(gone);
    long bytes = 0;
    for (Finding finding : findings) {
      staying.remove(key(finding.file()));
      bytes +=
          copied.test(finding)
              ? finding.file().file().size()
              : copiedBytes(requireNonNull(finding.found().data()));
    }
    for (UUID key : staying) {
      bytes += copiedBytes(requireNonNull(held.get(key)).data());
    }
    return bytes <= Copies.MAX_BYTES;
  }

  private long copiedBytes(DataFile data) {
    return entries.isCopy(data) ? data.fileSizeInBytes() : 0;
  }

  private boolean isHeldAsItIs(SourceFile file) {
    Entry entry = held.get(key(file));
    return entry != null && Entries.holds(entry.deletes(), file.file().deletes());
  }

  private static UUID key(SourceFile file) {
    return SnapshotFiles.key(file.file().location());
  }
}
