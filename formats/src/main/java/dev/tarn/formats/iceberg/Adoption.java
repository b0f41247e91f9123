package dev.tarn.formats.iceberg;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.core.format.TableState;
import dev.tarn.formats.storage.Places;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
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

  static boolean findsTable(Places places, Location location) {
    return MetadataText.isMetadataFile(location.lastSegment())
        || Files.exists(MetadataText.pathOf(places, location.resolve(HINT).toLiteral()));
  }

  static TableState adopt(Places places, TableDefinition declared, Location location) {
    String file = currentFile(places, location);
    TableState state =
        Descriptions.of(
            TableMetadataParser.fromJson(file, MetadataText.readGiven(places, file)), file);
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

  private static String currentFile(Places places, Location location) {
    Path path = MetadataText.pathOf(places, location.toLiteral());
    if (MetadataText.isMetadataFile(location.lastSegment()) || Files.isRegularFile(path)) {
      return location.toLiteral();
    }
    if (!Files.exists(path.resolve(HINT))) {
      // The newest file may be that of a commit that failed.
      throw new InvalidArgumentException(
          "%s does not say which Iceberg metadata file is current. Give that file as the location, or give columns for a new table."
              .formatted(location));
    }
    try {
      long version = Long.parseLong(Files.readString(path.resolve(HINT)).strip());
      // The hint is written after the commit, and so can lag.
      while (numbered(places, location, version + 1).isPresent()) {
        version++;
      }
      return numbered(places, location, version)
          .orElseThrow(() -> new NoSuchFileException("The file that it names"));
    } catch (IOException | NumberFormatException e) {
      throw new InvalidArgumentException(
          "%s names no metadata file that is there. Give the current one as the location."
              .formatted(location.resolve(HINT)),
          e);
    }
  }

  private static Optional<String> numbered(Places places, Location table, long version) {
    return Stream.of("", ".gz")
        .map(codec -> table.resolve("metadata/v" + version + codec + MetadataText.SUFFIX))
        .filter(file -> Files.exists(places.path(file)))
        .map(Location::toLiteral)
        .findFirst();
  }
}
