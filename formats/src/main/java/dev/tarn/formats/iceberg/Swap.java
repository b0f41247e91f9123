package dev.tarn.formats.iceberg;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.core.format.Draft;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;

/** A commit whose metadata file the client has written itself, as a metastore's clients do. */
final class Swap {
  private Swap() {}

  static Optional<Draft> plan(
      Storage storage, MetadataFiles.File current, String expected, String file) {
    if (!Location.parseLiteral(expected).equals(Location.parseLiteral(current.name()))) {
      if (isMade(current, expected, file)) {
        return Optional.empty();
      }
      throw new ConflictException(
          "The table's metadata is now %s, not %s. Load the table, and commit again."
              .formatted(current.name(), expected));
    }
    TableMetadata base = current.metadata();
    requireInside(storage, base, file);
    TableMetadata next = TableMetadataParser.fromJson(file, MetadataText.readGiven(storage, file));
    Updates.requireMayFollow(base, next);
    return Optional.of(Draft.of(Descriptions.of(next, file)));
  }

  /**
   * Hive's client sends a call again if the answer is lost. Told of a conflict, Iceberg would then
   * delete the files of a commit that has been made, or make it twice.
   */
  private static boolean isMade(MetadataFiles.File current, String expected, String file) {
    List<Location> history =
        Stream.concat(
                current.metadata().previousFiles().stream()
                    .map(TableMetadata.MetadataLogEntry::file),
                Stream.of(current.name()))
            .map(Location::parseLiteral)
            .toList();
    return Collections.indexOfSubList(
            history, List.of(Location.parseLiteral(expected), Location.parseLiteral(file)))
        >= 0;
  }

  /** This comes before the file is read, since the catalog reads with its own rights. */
  private static void requireInside(Storage storage, TableMetadata base, String file) {
    Location canonical = storage.canonical(Location.parseLiteral(file));
    if (!MetadataText.isMetadataFile(file)
        || Stream.of(base.location(), MetadataText.folder(base.location(), base.properties()))
            .noneMatch(
                folder -> storage.canonical(Location.parseLiteral(folder)).contains(canonical))) {
      throw new InvalidArgumentException(
          "%s is no metadata file in the table's folder, %s. To move a table's metadata, commit through Iceberg's REST protocol."
              .formatted(file, base.location()));
    }
  }
}
