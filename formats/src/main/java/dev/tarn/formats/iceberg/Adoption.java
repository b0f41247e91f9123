package dev.tarn.formats.iceberg;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.core.format.TableState;
import dev.tarn.storage.FileErrors;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadataParser;

/**
 * Takes on a table that exists, given its current metadata file or a folder that says which that
 * is.
 */
final class Adoption {
  private static final String HINT = "metadata/version-hint.text";

  private Adoption() {}

  static boolean findsTable(Storage storage, Location location) {
    return MetadataText.isMetadataFile(location.lastSegment())
        || storage.exists(location.resolve(HINT));
  }

  static TableState adopt(Storage storage, TableDefinition declared, Location location) {
    String file = currentFile(storage, location);
    TableState state =
        Descriptions.of(
            TableMetadataParser.fromJson(file, MetadataText.readGiven(storage, file)), file);
    TableDefinition actual = state.definition();
    if (!declared.columns().isEmpty()
        && !declared.columns().toString().equals(actual.columns().toString())) {
      throw new InvalidArgumentException(
          "The Iceberg table in %s has the columns %s. Leave the columns out to take those."
              .formatted(file, actual.columns()));
    }
    boolean agrees =
        (declared.layout().partitioning().isEmpty()
                || declared.layout().partitioning().equals(actual.layout().partitioning()))
            && (declared.comment() == null || declared.comment().equals(actual.comment()))
            && actual.properties().entrySet().containsAll(declared.properties().entrySet());
    if (!agrees) {
      throw new InvalidArgumentException(
          "The Iceberg table in %s has other partitions, properties or another comment. Take it as it is, and then alter it."
              .formatted(file));
    }
    return state;
  }

  private static String currentFile(Storage storage, Location location) {

    if (MetadataText.isMetadataFile(location.lastSegment()) || isFile(storage, location)) {
      return location.toLiteral();
    }
    if (!storage.exists(location.resolve(HINT))) {
      // The newest file may be that of a commit that failed.
      throw new InvalidArgumentException(
          "%s does not say which Iceberg metadata file is current. Give that file as the location, or give columns for a new table."
              .formatted(location));
    }
    try {
      long version = Long.parseLong(storage.readString(location.resolve(HINT)).strip());
      // The hint is written after the commit, and so can lag.
      while (numbered(storage, location, version + 1).isPresent()) {
        version++;
      }
      return numbered(storage, location, version)
          .orElseThrow(() -> new NoSuchFileException("The file that it names"));
    } catch (IOException | NumberFormatException e) {
      throw new InvalidArgumentException(
          "%s names no metadata file that is there. Give the current one as the location."
              .formatted(location.resolve(HINT)),
          e);
    }
  }

  private static boolean isFile(Storage storage, Location location) {
    try {
      return storage.isFile(location);
    } catch (IOException e) {
      throw FileErrors.refusal("read " + location, e);
    }
  }

  private static Optional<String> numbered(Storage storage, Location table, long version) {
    return Stream.of("", ".gz")
        .map(codec -> table.resolve("metadata/v" + version + codec + MetadataText.SUFFIX))
        .filter(storage::exists)
        .map(Location::toLiteral)
        .findFirst();
  }
}
