package dev.tarn.formats.iceberg;

import dev.tarn.api.error.TarnException;
import dev.tarn.core.format.Restored;
import dev.tarn.core.format.TableState;
import dev.tarn.formats.storage.FileErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.Snapshot;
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
          : state.withMark(TEXT, MetadataText.read(files.places(), file));
    } catch (NoSuchFileException e) {
      return state;
    } catch (IOException e) {
      throw FileErrors.refusal("read " + file, e);
    }
  }

  /**
   * The table as of the backup if its snapshot is still there, and else as its newest file says.
   */
  Restored restore(TableState state, boolean held) {
    MetadataFiles.File backedUp = in(carrying(state)).orElse(null);
    boolean later = backedUp == null || !hasSnapshot(backedUp);
    MetadataFiles.File file = later ? newest(state, backedUp).orElse(null) : backedUp;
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

  private boolean hasSnapshot(MetadataFiles.File file) {
    Snapshot snapshot = Failures.explained(file::metadata).currentSnapshot();
    return snapshot == null
        || snapshot.manifestListLocation() == null
        || exists(snapshot.manifestListLocation());
  }

  /** Another table may have had the folder since, so a file counts only if it goes on from ours. */
  private Optional<MetadataFiles.File> newest(
      TableState state, MetadataFiles.@Nullable File backedUp) {
    String pointer = Descriptions.fileOf(state);
    String folder = pointer.substring(0, pointer.lastIndexOf('/'));
    try {
      return files.in(folder).stream()
          .filter(name -> MetadataFiles.numberOf(name) > MetadataFiles.numberOf(pointer))
          .sorted(Comparator.comparingInt(MetadataFiles::numberOf).reversed())
          .map(files::read)
          .filter(file -> succeeds(file, backedUp))
          .findFirst();
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw FileErrors.refusal("list " + folder, e);
    }
  }

  /** A file that a crash cut short does not parse. */
  private static boolean succeeds(MetadataFiles.File file, MetadataFiles.@Nullable File backedUp) {
    try {
      String uuid = Failures.explained(file::metadata).uuid();
      return backedUp == null || Objects.equals(uuid, backedUp.metadata().uuid());
    } catch (TarnException e) {
      return false;
    }
  }

  private boolean exists(String file) {
    return Files.exists(MetadataText.pathOf(files.places(), file));
  }
}
