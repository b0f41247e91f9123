package dev.tarn.formats.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.error.StorageException;
import dev.tarn.core.format.Relocation;
import dev.tarn.storage.FileErrors;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import dev.tarn.storage.WriteMode;
import java.io.IOException;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.io.InputFile;

/** The files of one moved table: where the former ones are now, and those that replace them. */
final class MovedFiles {
  private final Storage storage;
  private final Relocation relocation;
  private final Location folder;
  private final Set<String> replaced = new HashSet<>();

  /** A file by the path that metadata is to name it by. Its size is -1 if the file is gone. */
  record Written(String path, long size) {}

  /** For a table that is now in {@code folder}. */
  MovedFiles(Storage storage, Relocation relocation, Location folder) {
    this.storage = storage;
    this.relocation = relocation;
    this.folder = folder;
  }

  String now(String former) {
    return relocation.applyLiteral(former);
  }

  /** Changes a field that holds a path, if there is one. */
  void follow(JsonNode holder, String field) {
    if (holder instanceof ObjectNode object && object.path(field).isTextual()) {
      object.put(field, now(object.get(field).asText()));
    }
  }

  /** Empty for a file that is gone, as those of expired snapshots are. */
  Optional<InputFile> open(String former) {
    return Optional.of(new IcebergFileIO(storage).newInputFile(now(former)))
        .filter(InputFile::exists);
  }

  /** The path of a file's replacement, which is the same each time that a move is tried. */
  String name(String former, String prefix, String suffix) {
    return folder
        .resolve(prefix + UUID.nameUUIDFromBytes(former.getBytes(UTF_8)) + suffix)
        .toLiteral();
  }

  Written write(String former, String name, byte[] content) {
    Location file = Location.parseLiteral(name);
    try {
      storage.createFolders(file.parent());
      storage.write(file, WriteMode.REPLACE, out -> out.write(content));
    } catch (IOException e) {
      throw new StorageException("Cannot write %s: %s.".formatted(name, FileErrors.describe(e)), e);
    }
    retire(former);
    return new Written(name, content.length);
  }

  /** Notes that the moved table has no more use for a file. */
  void retire(String former) {
    replaced.add(now(former));
  }

  /** The retired files, as far as they lie in the table's new folder. */
  Stream<String> replaced() {
    return replaced.stream()
        .filter(file -> file.startsWith(folder.toLiteral() + "/") && !file.contains("/../"));
  }
}
