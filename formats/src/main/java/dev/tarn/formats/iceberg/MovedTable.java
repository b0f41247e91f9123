package dev.tarn.formats.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.StorageException;
import dev.tarn.core.format.Draft;
import dev.tarn.core.format.Relocation;
import dev.tarn.core.format.TableState;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadataParser;

/**
 * A table whose folder has been moved or copied. Iceberg names every file by its full path, so the
 * metadata is written anew, with each manifest and each file of position deletes. All snapshots
 * stay, and no data file is touched.
 */
final class MovedTable implements Draft {
  private final MetadataFiles files;
  private final MovedFiles moved;
  private final TableState state;

  MovedTable(MetadataFiles files, TableState former, Relocation relocation) {
    this.files = files;
    Location folder =
        relocation.apply(Location.parse(requireNonNull(former.definition().location())));
    this.moved = new MovedFiles(files.storage(), relocation, folder);
    try {
      // The files that lie beside a restored store may be younger than its backup.
      Optional<MetadataFiles.File> restored =
          CarriedMetadata.in(former)
              .map(
                  backedUp ->
                      new CarriedMetadata(files)
                          .newest(backedUp.name(), backedUp, relocation)
                          .orElse(backedUp));
      String pointer = restored.map(MetadataFiles.File::name).orElse(Descriptions.fileOf(former));
      String text =
          restored.isPresent()
              ? restored.get().document().text()
              : MetadataText.read(files.storage(), moved.now(pointer));
      String name =
          moved.name(
              pointer,
              String.format(Locale.ROOT, "metadata/%05d-", MetadataFiles.numberOf(pointer) + 1),
              MetadataText.SUFFIX);
      String next = follow(MetadataText.parse(text)).toString();
      this.state = Descriptions.of(TableMetadataParser.fromJson(name, next), name);
      moved.write(pointer, name, next.getBytes(UTF_8));
    } catch (StorageException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw new InvalidArgumentException(
          "Its metadata cannot be followed to %s: %s".formatted(folder, e), e);
    }
  }

  @Override
  public TableState state() {
    return state;
  }

  /**
   * The files are written as they are planned, since each holds the sizes of those that it names.
   */
  @Override
  public TableState write() {
    return state;
  }

  /** The replaced files name the former folder, which may be another store's. */
  @Override
  public void tidy(boolean managed) {
    moved.replaced().forEach(files::delete);
  }

  private ObjectNode follow(ObjectNode metadata) throws IOException {
    moved.follow(metadata, "location");
    NamedLocations.PROPERTIES.forEach(key -> moved.follow(metadata.path("properties"), key));
    MovedManifests manifests = new MovedManifests(moved);
    for (JsonNode snapshot : metadata.path("snapshots")) {
      if (snapshot.has("manifest-list")) {
        ((ObjectNode) snapshot)
            .put("manifest-list", manifests.list(snapshot.get("manifest-list").asText()));
      }
      if (snapshot.get("manifests") instanceof ArrayNode listed) {
        for (int i = 0; i < listed.size(); i++) {
          listed.set(i, manifests.manifest(listed.get(i).asText()).path());
        }
      }
    }
    Stream.of("statistics", "partition-statistics")
        .flatMap(list -> metadata.path(list).valueStream())
        .forEach(file -> moved.follow(file, "statistics-path"));
    metadata
        .path("metadata-log")
        .forEach(entry -> moved.retire(entry.path("metadata-file").asText()));
    metadata.putArray("metadata-log");
    return metadata;
  }
}
