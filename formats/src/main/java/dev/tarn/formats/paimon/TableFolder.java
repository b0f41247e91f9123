package dev.tarn.formats.paimon;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.consumer.ConsumerManager;
import org.apache.paimon.fs.Path;
import org.apache.paimon.schema.FileSystemSchemaManager;
import org.apache.paimon.schema.SchemaManager;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.CatalogEnvironment;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.FileStoreTableFactory;
import org.apache.paimon.utils.SnapshotManager;
import org.apache.paimon.utils.TagManager;
import org.jspecify.annotations.Nullable;

/** One branch of a table's folder, with Paimon's own ways into it. */
record TableFolder(Storage storage, Location location, String branch, PaimonFileIO io) {
  static final String MAIN = "main";

  /**
   * Options that make Paimon run a writer's classes, or call other systems, from the catalog's
   * process.
   */
  private static final List<String> CALLBACKS =
      List.of("commit.callback", "tag.callback", "metadata.iceberg.");

  static TableFolder of(Storage storage, Location location) {
    return new TableFolder(storage, location, MAIN, PaimonFileIO.within(storage, location));
  }

  /** A writer of rows may be told to keep data files elsewhere on the local disk. */
  static TableFolder forRows(Storage storage, Location location) {
    return new TableFolder(
        storage,
        location,
        MAIN,
        PaimonFileIO.within(storage, location.isLocal() ? location.root() : location));
  }

  /** Returns the name of a tag, a branch or a consumer, if it can be part of a file's name. */
  static String checkName(String name) {
    if (name.isBlank()
        || name.getBytes(UTF_8).length > 200
        || name.chars().anyMatch(next -> next == '/' || Character.isISOControl(next))) {
      throw new InvalidArgumentException(
          "The name of a tag, a branch or a consumer has 1 to 200 bytes, no slash and no control characters.");
    }
    return name;
  }

  /** Another branch, which need not exist; null is the main one. */
  TableFolder on(@Nullable String other) {
    return new TableFolder(storage, location, other == null ? MAIN : checkName(other), io);
  }

  boolean isMain() {
    return branch.equals(MAIN);
  }

  Path path() {
    return new Path(location.toLiteral());
  }

  /** Paimon would take this refusal of its commit for a passing fault, and try for a long time. */
  void requireExclusiveWrites() {
    storage.requireExclusiveWrites(location.resolve("snapshot/LATEST"));
  }

  SchemaManager schemas() {
    return new FileSystemSchemaManager(io, path(), branch);
  }

  SnapshotManager snapshots() {
    return new SnapshotManager(io, path(), branch, null, null);
  }

  TagManager tags() {
    return new TagManager(io, path(), branch);
  }

  ConsumerManager consumers() {
    return new ConsumerManager(io, path(), branch);
  }

  TableSchema schema() {
    return schemas()
        .latest()
        .orElseThrow(
            () ->
                new InvalidArgumentException(
                    "There is no Paimon table at %s: it has no schema file.".formatted(location)));
  }

  /** The table as the catalog works on it. */
  FileStoreTable table() {
    return table(CatalogEnvironment.empty());
  }

  FileStoreTable table(CatalogEnvironment environment) {
    TableSchema schema = schema();
    Map<String, String> options = new HashMap<>(schema.options());
    options.keySet().removeIf(key -> CALLBACKS.stream().anyMatch(key::startsWith));
    return table(schema, options, environment);
  }

  /** The table with these options in place of its own. */
  FileStoreTable table(TableSchema schema, Map<String, String> options) {
    return table(schema, options, CatalogEnvironment.empty());
  }

  FileStoreTable table(
      TableSchema schema, Map<String, String> options, CatalogEnvironment environment) {
    Map<String, String> placed = new HashMap<>(options);
    placed.put(CoreOptions.PATH.key(), path().toString());
    placed.put(CoreOptions.BRANCH.key(), branch);
    return FileStoreTableFactory.create(io, path(), schema.copy(placed), environment);
  }
}
