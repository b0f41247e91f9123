package dev.tarn.formats.mirror;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.TableInfo;
import dev.tarn.formats.iceberg.IcebergFileIO;
import dev.tarn.formats.mirror.SourceHistory.Fate;
import dev.tarn.json.Comments;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.mapping.NameMappingParser;
import org.jspecify.annotations.Nullable;

/**
 * Brings a mirror's metadata up to its source, with a snapshot for each version on the way. Where
 * one cannot be shown, all before it go: a history with a gap would answer time travel with the
 * wrong rows, and leave rows out of an incremental read.
 */
final class Derivation {
  private static final String FORMAT = "tarn.mirror.format";
  private static final String POSITION = "tarn.mirror.position";
  private static final String TYPES = "tarn.mirror.source-types";

  private final MirrorFolder folder;
  private final FileIO io;
  private final TableInfo source;
  private final SourceHistory history;
  private final Instant now;
  private final Copies copies;
  private final @Nullable String startingPosition;
  private @Nullable TableMetadata metadata;
  private @Nullable SnapshotFiles files;

  /** Metadata, and its files if they are at hand. */
  record Result(TableMetadata metadata, @Nullable SnapshotFiles files) {}

  /** A {@link #run} uses up {@code base}: its files are changed, even if that fails. */
  Derivation(
      MirrorFolder folder,
      TableInfo source,
      SourceHistory history,
      @Nullable Result base,
      Instant now) {
    this.folder = folder;
    this.io = new IcebergFileIO(folder.storage());
    this.source = source;
    this.history = history;
    this.now = now;
    this.copies = new Copies(folder);
    if (base != null && canBuildOn(base.metadata())) {
      metadata = base.metadata();
      files = base.files();
    }
    startingPosition = position();
  }

  boolean isDone() {
    return metadata != null
        && shows(history.current())
        && Objects.equals(
            source.definition().comment(), metadata.properties().get(Comments.PROPERTY));
  }

  boolean hasAdvanced() {
    return metadata != null && !Objects.equals(position(), startingPosition);
  }

  Result result() {
    return new Result(requireNonNull(metadata), files);
  }

  /** If this fails but {@link #hasAdvanced}, a later one can go on from the {@link #result}. */
  void run() throws IOException {
    SourceVersion current = history.current();
    try {
      catchUp(current);
      if (!shows(current)) {
        add(current);
      }
    } catch (UnsupportedException e) {
      forgetSnapshots();
      if (metadata != null) {
        metadata = with(metadata, marks(current));
      }
      copies.discard();
      throw e;
    } catch (IOException | RuntimeException e) {
      if (!hasAdvanced()) {
        copies.discard();
      }
      throw e;
    }
    TableMetadata.Builder finished =
        TableMetadata.buildFrom(Snapshots.expire(requireNonNull(metadata), history, now))
            .removeProperties(Set.of(Comments.PROPERTY));
    Optional.ofNullable(source.definition().comment())
        .ifPresent(comment -> finished.setProperties(Map.of(Comments.PROPERTY, comment)));
    metadata = finished.discardChanges().build();
  }

  /** Adds the versions that came after the mirror's, and before {@code current}. */
  private void catchUp(SourceVersion current) throws IOException {
    if (metadata == null) {
      return;
    }
    long next = number() + 1;
    Fate fate = history.fateOf(number(), requireNonNull(position()));
    if (fate == Fate.REPLACED) {
      metadata = null;
      return;
    }
    if (fate == Fate.LOST) {
      next = metadata.snapshots().stream().mapToLong(Snapshots::versionOf).reduce(next, Math::min);
      forgetSnapshots();
    }
    long first = Math.max(next, current.number() - Snapshots.MAX_COUNT + 1);
    long skipped = 0;
    for (long number = first; number <= current.number(); number++) {
      if (copies.bytesCopied() > Copies.MAX_BYTES) {
        // Else a load would copy the table once for each time that it was rewritten.
        return;
      }
      try {
        SourceVersion version = isWanted(number) ? history.version(number) : null;
        if (version != null && !version.position().equals(current.position())) {
          add(version);
        }
      } catch (IOException | RuntimeException e) {
        if (Damage.isCauseOf(e)) {
          Damage.log(source, "loses its snapshots up to version " + number, e);
        } else if (!(e instanceof UnsupportedException)) {
          throw e;
        }
        forgetSnapshots();
        // Each new start opens all the table's files, so the attempts get ever further apart.
        number += skipped;
        skipped = skipped * 2 + 1;
      }
    }
  }

  /** A history does not start with a version whose files may have been vacuumed. */
  private boolean isWanted(long number) throws IOException {
    Optional<Instant> cutoff = history.retention().map(now::minus);
    return history.retains(number)
        && (requireNonNull(metadata).currentSnapshot() != null
            || cutoff.isEmpty()
            || !history.retains(number + 1)
            || !history.version(number + 1).time().isBefore(cutoff.get()));
  }

  private void add(SourceVersion version) throws IOException {
    MirrorSchema schema = new MirrorSchema(version.schema(), names());
    TableMetadata next;
    SnapshotFiles held = null;
    if (metadata == null || schema.contradictsEarlier()) {
      schema = new MirrorSchema(version.schema(), FieldIds.empty());
      next = Evolution.begin(folder.location(), schema);
    } else {
      held = version.number() <= number() + 1 ? filesToKeep(metadata, schema) : null;
      next = held == null ? Evolution.restart(metadata, schema) : Evolution.next(metadata, schema);
    }
    SnapshotFiles before = held == null ? new SnapshotFiles() : held;
    Swaps swaps =
        new Swaps(
            Location.parse(requireNonNull(source.location())),
            before,
            new Entries(folder.storage(), next, schema),
            copies);
    Swaps.Plan plan =
        held == null
            ? swaps.toward(version.files(), Swaps.Review.NONE)
            : plan(swaps, version, schema);
    if (held == null || version.number() != number() || !plan.restated().isEmpty()) {
      next = new Snapshots(io, before).add(next, version, plan);
    }
    Map<String, String> properties = marks(version);
    properties.put(TYPES, schema.sourceTypes());
    properties.put(
        TableProperties.DEFAULT_NAME_MAPPING, NameMappingParser.toJson(schema.names().mapping()));
    metadata = with(next, properties);
    files = before;
  }

  private Swaps.Plan plan(Swaps swaps, SourceVersion version, MirrorSchema columns)
      throws IOException {
    Schema before = requireNonNull(metadata).schema();
    Schema schema = columns.schema();
    if (!Evolution.shape(before).equals(Evolution.shape(schema))
        || !columns.sourceTypes().equals(metadata.properties().get(TYPES))) {
      return swaps.toward(
          version.files(),
          Evolution.widensBounds(before, schema) ? Swaps.Review.RESTATE : Swaps.Review.CHECK);
    }
    Optional<FileChanges> changes =
        version.number() == number() ? Optional.of(FileChanges.NONE) : version.changes();
    return changes.isPresent()
        ? swaps.after(changes.get())
        : swaps.toward(version.files(), Swaps.Review.NONE);
  }

  /** The files of the current snapshot, if the next can build on it. */
  private @Nullable SnapshotFiles filesToKeep(TableMetadata base, MirrorSchema schema)
      throws IOException {
    if (base.currentSnapshot() == null || !Evolution.keepsSnapshots(base, schema)) {
      return null;
    }
    try {
      return files == null ? SnapshotFiles.of(base, io) : files;
    } catch (IOException | RuntimeException e) {
      if (Damage.isCauseOf(e)) {
        Damage.log(source, "loses its snapshots, since its own files are unreadable", e);
        return null;
      }
      throw e;
    }
  }

  private void forgetSnapshots() {
    metadata = metadata == null ? null : Evolution.withoutSnapshots(metadata);
    files = null;
  }

  /** A mirror that came along with a moved warehouse names files that are no longer there. */
  private boolean canBuildOn(TableMetadata base) {
    return base.location().equals(folder.location().toLiteral())
        && base.properties().containsKey(Snapshots.VERSION);
  }

  private boolean shows(SourceVersion version) {
    return metadata != null
        && metadata.currentSnapshot() != null
        && version.position().equals(position());
  }

  private Map<String, String> marks(SourceVersion version) {
    return new HashMap<>(
        Map.of(
            FORMAT,
            source.format(),
            POSITION,
            version.position(),
            Snapshots.VERSION,
            Long.toString(version.number())));
  }

  private static TableMetadata with(TableMetadata base, Map<String, String> properties) {
    return TableMetadata.buildFrom(base).setProperties(properties).discardChanges().build();
  }

  private @Nullable String position() {
    return metadata == null ? null : metadata.properties().get(POSITION);
  }

  private long number() {
    return requireNonNull(metadata).propertyAsLong(Snapshots.VERSION, 0);
  }

  private FieldIds names() {
    return metadata == null
        ? FieldIds.empty()
        : FieldIds.parse(metadata.property(TableProperties.DEFAULT_NAME_MAPPING, "[]"));
  }
}
