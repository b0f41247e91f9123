package dev.tarn.formats.paimon;

import static java.util.Objects.requireNonNull;

import dev.tarn.core.format.TableState;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.TableType;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.schema.TableSchema;

/**
 * What the catalog stores of a table. A data table's marks say which schema file was last seen. A
 * format table, an object table and their like have no files of Paimon's, so a mark holds the
 * schema itself.
 */
final class States {
  // These keys are part of the store's format.
  private static final String SCHEMA_ID = "schema-id";
  private static final String STAMP = "schema-stamp";
  private static final String SCHEMA = "schema";

  private States() {}

  /** Whether a table with these options keeps schemas and snapshots in its folder. */
  static boolean hasFiles(Map<String, String> options) {
    TableType type = PaimonFailures.explained(() -> CoreOptions.fromMap(options).type());
    return type == TableType.TABLE || type == TableType.MATERIALIZED_TABLE;
  }

  static boolean hasFiles(TableState state) {
    return !state.marks().containsKey(SCHEMA);
  }

  /** The state of a table that has, or is to have, this schema. */
  static TableState of(TableSchema schema, Location location) {
    return new TableState(
        PaimonSchemas.describe(schema.toSchema(), location),
        hasFiles(schema.options())
            ? Map.of(SCHEMA_ID, Long.toString(schema.id()))
            : Map.of(SCHEMA, schema.toString()));
  }

  /**
   * The state that a folder's files describe. The stamp is taken first, so that a change in between
   * is noticed later.
   */
  static TableState read(TableFolder folder) {

    long id = folder.schema().id();
    String stamp = stamp(folder, id);
    TableSchema schema = folder.schemas().schema(id);
    return new TableState(
        PaimonSchemas.describe(schema.toSchema(), folder.location()),
        Map.of(SCHEMA_ID, Long.toString(id), STAMP, stamp));
  }

  /**
   * A rollback or a fast-forward can put another schema under the same number, which the stamp
   * shows.
   */
  static boolean isCurrent(TableState state, TableFolder folder) {
    long id = schemaId(state);
    return !folder.schemas().schemaExists(id + 1)
        && stamp(folder, id).equals(state.marks().get(STAMP));
  }

  /** The table as its folder now has it, if that is not as it was known. */
  static Optional<TableState> refresh(TableState known, TableFolder folder) {
    return !hasFiles(known) || isCurrent(known, folder) || !RefActions.exists(folder)
        ? Optional.empty()
        : Optional.of(read(folder));
  }

  /** {@link #isCurrent} for a local folder, without Paimon's classes and what they allocate. */
  static BooleanSupplier watch(TableState state, Location location) {
    long id = schemaId(state);
    java.nio.file.Path current = location.resolve("schema/schema-" + id).toPath();
    File next = location.resolve("schema/schema-" + (id + 1)).toPath().toFile();
    File replacement = location.resolve(Replacement.NOTE).toPath().toFile();
    String stamp = state.marks().get(STAMP);
    return () -> {
      try {
        BasicFileAttributes file = Files.readAttributes(current, BasicFileAttributes.class);
        return !next.exists()
            && !replacement.exists()
            && (file.size() + "@" + file.lastModifiedTime().toMillis()).equals(stamp);
      } catch (IOException e) {
        return false;
      }
    };
  }

  static long schemaId(TableState state) {
    return Long.parseLong(state.marks().getOrDefault(SCHEMA_ID, "0"));
  }

  /** The schema of the main branch. */
  static TableSchema schema(Storage storage, TableState state) {
    String kept = state.marks().get(SCHEMA);
    return kept == null
        ? folder(storage, state).schemas().schema(schemaId(state))
        : TableSchema.fromJson(kept);
  }

  static Location location(TableState state) {
    return Location.parse(requireNonNull(state.definition().location()));
  }

  static TableFolder folder(Storage storage, TableState state) {
    return TableFolder.of(storage, location(state));
  }

  private static String stamp(TableFolder folder, long id) {
    try {
      FileStatus file = folder.io().getFileStatus(folder.schemas().toSchemaPath(id));
      return file.getLen() + "@" + file.getModificationTime();
    } catch (FileNotFoundException e) {
      return "";
    } catch (IOException e) {
      throw PaimonFailures.explain(e);
    }
  }
}
