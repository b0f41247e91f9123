package dev.tarn.formats.iceberg;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.core.format.Alteration;
import dev.tarn.core.format.Placement;
import dev.tarn.core.format.TableState;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.rest.requests.UpdateTableRequestParser;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewVersion;

/**
 * What Tarn makes of Iceberg's metadata, for tables and views that another catalog commits. Nothing
 * here writes a file.
 */
public final class IcebergMetadata {
  private IcebergMetadata() {}

  public static TableState describe(TableMetadata table) {
    return Descriptions.of(table, requireNonNullElse(table.metadataFileLocation(), ""));
  }

  public static dev.tarn.api.view.ViewVersion describe(ViewVersion version, ViewMetadata view) {
    return IcebergViews.neutral(version, view);
  }

  /** The first metadata of a table. */
  public static TableMetadata create(TableDefinition declared, Location location) {
    return checked(() -> NewTables.of(declared, location));
  }

  /** The first metadata by a REST request, which may name another location. */
  public static TableMetadata create(String request, Location location) {
    return checked(() -> NewTables.of(request, new Placement(UUID.randomUUID(), location)));
  }

  public static TableMetadata alter(TableMetadata base, Alteration alteration) {
    return checked(() -> Alter.apply(base, alteration));
  }

  /**
   * Applies a REST request.
   *
   * @throws ConflictException if one of its requirements fails
   */
  public static TableMetadata commit(TableMetadata base, String request) {
    return checked(() -> Updates.apply(base, UpdateTableRequestParser.fromJson(request)));
  }

  /** The current metadata file of the table at a declared location. */
  public static String find(Storage storage, TableDefinition declared, Location location) {
    return Descriptions.fileOf(
        Failures.explained(() -> Adoption.adopt(storage, declared, location)));
  }

  /** The text of a metadata file that a client named. */
  public static String read(Storage storage, String file) {
    return MetadataText.readGiven(storage, file);
  }

  public static Schema viewSchema(List<Column> columns) {
    return Failures.explained(() -> TypeWriter.forView().schema(columns));
  }

  /**
   * Runs library code that touches nothing but what a client sent, so any failure is the client's.
   */
  public static <T> T explained(Supplier<T> work) {
    return Failures.explained(work);
  }

  /** The builder lets through some metadata that the parser refuses, which nobody could load. */
  private static TableMetadata checked(Supplier<TableMetadata> work) {
    return Failures.explained(
        () -> {
          TableMetadata metadata = work.get();
          describe(TableMetadataParser.fromJson(TableMetadataParser.toJson(metadata)));
          return metadata;
        });
  }
}
