package dev.tarn.formats.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tarn.api.table.TableInfo;
import dev.tarn.formats.iceberg.IcebergFileIO;
import dev.tarn.formats.iceberg.ScratchOperations;
import dev.tarn.formats.table.TableFile;
import dev.tarn.json.Comments;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.mapping.NameMappingParser;
import org.jspecify.annotations.Nullable;

/**
 * Brings a mirror's metadata up to an version of its source. The result has one snapshot: the
 * mirror skips versions that nobody loaded, so a history would answer time travel with the wrong
 * rows.
 */
final class Derivation {
  private static final int FORMAT_VERSION = 2;
  private static final String FORMAT = "tarn.mirror.format";
  private static final String POSITION = "tarn.mirror.position";
  private static final String FINGERPRINT = "tarn.mirror.shape";

  private final Storage storage;
  private final FileIO io;
  private final TableInfo source;
  private final SourceVersion version;
  private final SourceSchema sourceSchema;
  private final Location folder;

  /** Metadata, and its files if they are at hand. */
  record Result(TableMetadata metadata, @Nullable SnapshotFiles mirrored) {}

  Derivation(Storage storage, Location folder, TableInfo source, SourceVersion version) {
    this.folder = folder;
    this.storage = storage;
    this.io = new IcebergFileIO(storage);
    this.source = source;
    this.version = version;
    this.sourceSchema = version.schema();
  }

  boolean isShownBy(TableMetadata metadata) {
    return canBuildOn(metadata)
        && version.position().equals(metadata.properties().get(POSITION))
        && Objects.equals(
            source.definition().comment(), metadata.properties().get(Comments.PROPERTY));
  }

  /** Uses up {@code base}: its files are changed, even if this fails. */
  Result from(@Nullable Result base) throws IOException {
    // Each file was checked against the old columns, so new ones mean a new start.
    if (base == null || !canBuildOn(base.metadata())) {
      MirrorSchema schema =
          new MirrorSchema(
              sourceSchema, base == null ? FieldIds.empty() : namesIn(base.metadata()));
      SnapshotFiles none = new SnapshotFiles();
      return apply(empty(schema), schema.names(), none, everything(none));
    }
    TableMetadata metadata = base.metadata();
    SnapshotFiles mirrored =
        base.mirrored() == null ? SnapshotFiles.of(metadata, io) : base.mirrored();
    Optional<FileChanges> changes = version.since(metadata.property(POSITION, ""));
    return apply(
        metadata,
        namesIn(metadata),
        mirrored,
        changes.isPresent() ? changes.get() : everything(mirrored));
  }

  private TableMetadata empty(MirrorSchema schema) {
    return TableMetadata.buildFromEmpty(FORMAT_VERSION)
        .assignUUID(source.id().toString())
        .setLocation(folder.toLiteral())
        .setCurrentSchema(schema.schema(), schema.schema().highestFieldId())
        .setDefaultPartitionSpec(schema.spec())
        .setDefaultSortOrder(SortOrder.unsorted())
        // Without this, an engine that is asked to purge the table deletes the source's files
        // itself.
        .setProperties(
            Map.of(
                TableProperties.GC_ENABLED,
                "false",
                FORMAT,
                source.format(),
                FINGERPRINT,
                fingerprint()))
        .build();
  }

  private FileChanges everything(SnapshotFiles mirrored) throws IOException {
    FileChanges changes = new FileChanges();
    mirrored.data().keySet().forEach(changes::remove);
    version.files().forEach(changes::put);
    return changes;
  }

  private Result apply(
      TableMetadata base, FieldIds names, SnapshotFiles mirrored, FileChanges changes) {
    TableOperations scratch = new ScratchOperations(io, base, base.location() + "/manifests");
    Table table = new BaseTable(scratch, source.name().display(), report -> {});
    RowDelta delta = table.newRowDelta();
    for (Location gone : changes.gone()) {
      Optional.ofNullable(mirrored.data().remove(gone)).ifPresent(delta::removeRows);
      Optional.ofNullable(mirrored.deletes().remove(gone)).ifPresent(delta::removeDeletes);
    }
    for (Added added :
        describe(new Entries(storage, table, sourceSchema, names), mirrored, changes.present())) {
      if (mirrored.data().putIfAbsent(added.location(), added.data().copyWithoutStats()) == null) {
        delta.addRows(added.data());
      }
      Optional.ofNullable(mirrored.deletes().remove(added.location()))
          .ifPresent(delta::removeDeletes);
      if (added.deletes() != null) {
        mirrored.deletes().put(added.location(), added.deletes());
        delta.addDeletes(added.deletes());
      }
    }
    delta.commit();
    return new Result(finish(scratch.current(), base.currentSnapshot(), names, mirrored), mirrored);
  }

  private record Added(Location location, DataFile data, @Nullable DeleteFile deletes) {}

  /** The entries of the files that are new or have other deletions, in the order given. */
  private List<Added> describe(
      Entries entries, SnapshotFiles mirrored, Collection<TableFile> files) {
    Location table = Location.parse(requireNonNull(source.location()));
    List<TableFile> changed =
        files.stream()
            .filter(
                file ->
                    !mirrored.data().containsKey(file.location())
                        || !Entries.holds(mirrored.deletes().get(file.location()), file.deletes()))
            .toList();
    changed.forEach(file -> ForeignFiles.requireWithin(table, file.location()));
    return Readers.map(
        changed,
        file -> {
          DataFile held = mirrored.data().get(file.location());
          DataFile data = held == null ? entries.data(file) : held;
          return new Added(
              file.location(),
              data,
              file.deletes() == null ? null : entries.deletes(data, file.deletes()));
        });
  }

  private TableMetadata finish(
      TableMetadata committed,
      @Nullable Snapshot previous,
      FieldIds names,
      SnapshotFiles mirrored) {
    Map<String, String> properties = new HashMap<>();
    properties.put(POSITION, version.position());
    properties.put(TableProperties.DEFAULT_NAME_MAPPING, NameMappingParser.toJson(names.mapping()));
    Optional.ofNullable(source.definition().comment())
        .ifPresent(comment -> properties.put(Comments.PROPERTY, comment));
    if (!sourceSchema.partitionsInFiles()) {
      ZeroPartitions.note(committed.spec(), mirrored.data().values())
          .ifPresent(note -> properties.put(ZeroPartitions.PROPERTY, note));
    }
    return TableMetadata.buildFrom(committed)
        .removeSnapshots(previous == null ? Set.of() : Set.of(previous.snapshotId()))
        .removeProperties(Set.of(Comments.PROPERTY, ZeroPartitions.PROPERTY))
        .setProperties(properties)
        .discardChanges()
        .build();
  }

  /** A mirror that came along with a moved warehouse names files that are no longer there. */
  private boolean canBuildOn(TableMetadata metadata) {
    return metadata.location().equals(folder.toLiteral())
        && fingerprint().equals(metadata.properties().get(FINGERPRINT));
  }

  private String fingerprint() {
    MirrorSchema numbered = new MirrorSchema(sourceSchema, FieldIds.empty());
    String all =
        org.apache.iceberg.SchemaParser.toJson(numbered.schema())
            + NameMappingParser.toJson(numbered.names().mapping())
            + sourceSchema.byId()
            + sourceSchema.partitions();
    return UUID.nameUUIDFromBytes(all.getBytes(UTF_8)).toString();
  }

  private static FieldIds namesIn(TableMetadata metadata) {
    return FieldIds.parse(metadata.property(TableProperties.DEFAULT_NAME_MAPPING, "[]"));
  }
}
