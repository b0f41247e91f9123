package dev.tarn.formats.iceberg;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.tarn.api.error.TarnException;
import dev.tarn.core.format.Relocation;
import dev.tarn.core.format.Restored;
import dev.tarn.core.format.TableState;
import dev.tarn.storage.FileErrors;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * A table's current metadata, kept in its state. A backup holds it so, because later commits delete
 * the file. A restored store goes on using it until it may write the file again.
 */
record CarriedMetadata(MetadataFiles files) {
  /** The key of the mark. It is part of the store's format. */
  private static final String TEXT = "metadata";

  static Optional<MetadataFiles.File> in(TableState state) {
    return Optional.ofNullable(state.marks().get(TEXT))
        .map(text -> new MetadataFiles.File(Descriptions.fileOf(state), text, null));
  }

  /** The state with its metadata in it, unless the file is gone already. */
  TableState carrying(TableState state) {
    String file = Descriptions.fileOf(state);
    try {
      return in(state).isPresent()
          ? state
          : state.withMark(TEXT, MetadataText.read(files.storage(), file));
    } catch (NoSuchFileException e) {
      return state;
    } catch (IOException e) {
      throw FileErrors.refusal("read " + file, e);
    }
  }

  /**
   * A store that is to take the table's commits goes on from the newest file, or it would lose all
   * that was committed since the backup. One that only reads stays with the backup while it can,
   * since the holder's newest file may be that of a commit in progress.
   */
  Restored restore(TableState state, boolean held) {
    MetadataFiles.File backedUp = in(carrying(state)).orElse(null);
    Optional<MetadataFiles.File> newer =
        held || backedUp == null || !hasSnapshot(backedUp, Relocation.NONE)
            ? newest(Descriptions.fileOf(state), backedUp, Relocation.NONE)
            : Optional.empty();
    boolean later = newer.isPresent();
    MetadataFiles.File file = newer.orElse(backedUp);
    if (file == null) {
      return new Restored(state, false);
    }
    TableState restored =
        later ? Failures.explained(() -> Descriptions.of(file.metadata(), file.name())) : state;
    if (held && !exists(file.name())) {
      files.write(file);
    }
    return new Restored(restored.withMark(TEXT, held ? null : file.document().text()), later);
  }

  private boolean hasSnapshot(MetadataFiles.File file, Relocation relocation) {
    Snapshot snapshot = Failures.explained(file::metadata).currentSnapshot();
    return snapshot == null
        || snapshot.manifestListLocation() == null
        || exists(relocation.applyLiteral(snapshot.manifestListLocation()));
  }

  /** The last file after {@code pointer} that continues the table, and whose snapshot is there. */
  Optional<MetadataFiles.File> newest(
      String pointer, MetadataFiles.@Nullable File backedUp, Relocation relocation) {
    String folder = relocation.applyLiteral(pointer.substring(0, pointer.lastIndexOf('/')));
    try {
      NavigableMap<Integer, List<String>> byNumber =
          files.in(folder).stream()
              .collect(groupingBy(MetadataFiles::numberOf, TreeMap::new, toList()));
      // Of two files with one number, the earlier is that of a commit which a crash cut short.
      return byNumber
          .tailMap(MetadataFiles.numberOf(pointer), false)
          .descendingMap()
          .values()
          .stream()
          .flatMap(
              rivals ->
                  rivals.stream()
                      .map(files::read)
                      .filter(file -> succeeds(file, backedUp) && hasSnapshot(file, relocation))
                      .max(Comparator.comparingLong(file -> file.metadata().lastUpdatedMillis()))
                      .stream())
          .findFirst();
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw FileErrors.refusal("list " + folder, e);
    }
  }

  /**
   * A file that a crash cut short does not parse. Another table may have had the folder since, and
   * a folder that was moved holds files from before the move.
   */
  private static boolean succeeds(MetadataFiles.File file, MetadataFiles.@Nullable File backedUp) {
    try {
      TableMetadata later = Failures.explained(file::metadata);
      return backedUp == null
          || (Objects.equals(later.uuid(), backedUp.metadata().uuid())
              && later.location().equals(backedUp.metadata().location()));
    } catch (TarnException e) {
      return false;
    }
  }

  private boolean exists(String file) {
    return files.storage().exists(Location.parseLiteral(file));
  }
}
