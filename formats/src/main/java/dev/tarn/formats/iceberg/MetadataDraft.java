package dev.tarn.formats.iceberg;

import dev.tarn.core.format.Draft;
import dev.tarn.core.format.TableState;
import dev.tarn.storage.Location;
import dev.tarn.storage.routing.StorageServices;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

/** A table's next metadata file. */
final class MetadataDraft implements Draft {
  private final MetadataFiles files;
  private final @Nullable TableMetadata base;
  private final MetadataFiles.File next;
  private final TableState state;
  private List<Location> madeFolders = List.of();

  private MetadataDraft(
      MetadataFiles files, @Nullable TableMetadata base, MetadataFiles.File next) {
    this.files = files;
    this.base = base;
    this.next = next;
    this.state = Descriptions.of(next.metadata(), next.name());
  }

  /** The draft of {@code next}; a null {@code base} makes it a table's first. */
  static Draft of(MetadataFiles files, @Nullable TableMetadata base, TableMetadata next) {
    String codec =
        next.property(
            TableProperties.METADATA_COMPRESSION, TableProperties.METADATA_COMPRESSION_DEFAULT);
    String name =
        String.format(
            Locale.ROOT,
            "%s/%05d-%s%s",
            MetadataText.folder(next.location(), next.properties()),
            base == null ? 0 : MetadataFiles.numberOf(base.metadataFileLocation()) + 1,
            UUID.randomUUID(),
            TableMetadataParser.getFileExtension(codec));
    Location file = Location.parseLiteral(name);
    if (!files.storage().reaches(file)) {
      throw StorageServices.outOfReach(file);
    }
    // The builder lets through some metadata that the parser refuses, which would lock everyone out
    // of the table. So the text is read back, unless the change is an everyday one.
    boolean routine = base != null && next.changes().stream().allMatch(MetadataDraft::isRoutine);
    TableMetadata parsed =
        routine
            ? TableMetadata.buildFrom(next).withMetadataLocation(name).discardChanges().build()
            : null;
    return new MetadataDraft(
        files, base, new MetadataFiles.File(name, TableMetadataParser.toJson(next), parsed));
  }

  @Override
  public TableState state() {
    return state;
  }

  @Override
  public TableState write() {
    madeFolders = files.write(next);
    return state;
  }

  @Override
  public void discard() {
    files.delete(next.name());
    files.storage().removeIfEmpty(madeFolders);
  }

  @Override
  public void tidy(boolean managed) {
    if (base == null) {
      return;
    }
    files.forget(base.metadataFileLocation());
    TableMetadata metadata = next.metadata();
    if (!metadata.propertyAsBoolean(
        TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, managed)) {
      return;
    }
    String folder = MetadataText.folder(base.location(), base.properties());
    Set<String> kept = logOf(metadata).collect(Collectors.toSet());
    // A registered table's log can name any file at all.
    List<String> left =
        logOf(base)
            .filter(
                file ->
                    !kept.contains(file)
                        && file.startsWith(folder + "/")
                        && file.lastIndexOf('/') == folder.length()
                        && MetadataText.isMetadataFile(file))
            .toList();
    left.forEach(files::delete);
    if (managed
        && !left.isEmpty()
        && folder.equals(MetadataText.folder(base.location(), Map.of()))) {
      files.sweepOnce(folder, kept.stream().mapToInt(MetadataFiles::numberOf).min().orElse(0));
    }
  }

  private static Stream<String> logOf(TableMetadata metadata) {
    return metadata.previousFiles().stream().map(TableMetadata.MetadataLogEntry::file);
  }

  private static boolean isRoutine(MetadataUpdate update) {
    return update instanceof MetadataUpdate.AddSnapshot
        || update instanceof MetadataUpdate.SetSnapshotRef
        || update instanceof MetadataUpdate.SetProperties
        || update instanceof MetadataUpdate.RemoveProperties;
  }
}
