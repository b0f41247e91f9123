package dev.tarn.formats.iceberg;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.storage.FileEntry;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;

/**
 * Finds the metadata of another catalog in an external table's folder. Its files look like orphans.
 */
public final class OtherWriters {
  private OtherWriters() {}

  /**
   * Refuses a table beside whose metadata lies that of another table, or of a later version than
   * the catalog has.
   *
   * @param table gives the table as the catalog has it now
   */
  public static void refuse(Storage storage, Location folder, Supplier<TableMetadata> table)
      throws IOException {
    List<Location> files;
    try (Stream<FileEntry> listed =
        storage.list(folder.resolve("metadata"), MetadataText::isMetadataFile)) {
      files = listed.filter(file -> file.size() > 0).map(FileEntry::location).toList();
    } catch (NoSuchFileException e) {
      return;
    }
    TableMetadata known = table.get();
    Set<String> logged =
        Stream.concat(
                Stream.of(known.metadataFileLocation()),
                known.previousFiles().stream().map(TableMetadata.MetadataLogEntry::file))
            .map(file -> file.substring(file.lastIndexOf('/') + 1))
            .collect(Collectors.toSet());
    for (Location file : files) {
      if (logged.contains(file.lastSegment())) {
        continue;
      }
      JsonNode other = MetadataText.parse(MetadataText.read(storage, file.toLiteral()));
      if (!other
              .path("table-uuid")
              .asText("")
              .equalsIgnoreCase(requireNonNullElse(known.uuid(), ""))
          || MetadataFiles.numberOf(file.toLiteral())
              >= Math.max(0, MetadataFiles.numberOf(known.metadataFileLocation()))) {
        throw new UnsupportedException(
            "%s is no version that Tarn knows, so another catalog may be writing to its folder; register the table's newest metadata file, or delete that one"
                .formatted(file.display()));
      }
    }
  }
}
