package dev.tarn.formats.mirror;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.formats.iceberg.TypeReader;
import dev.tarn.formats.table.TableFile;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;

/**
 * What a mirror knows of Parquet files, for a table that takes them as its own. Threads may share
 * it.
 */
public final class InPlaceFiles {
  private final TableMetadata table;
  private final MirrorSchema schema;
  private final Entries entries;

  /** For the files of a table with these columns, which are all found by name. */
  public InPlaceFiles(Storage storage, TableDefinition definition, Location folder) {
    List<String> partitions = definition.layout().partitionColumns();
    MirrorSchema plain = schema(definition.columns(), partitions);
    plain
        .nanosecondColumn()
        .ifPresent(
            column -> {
              throw new UnsupportedException(
                  "its column '%s' has nanoseconds, which the format's readers would cut off; copy the rows with CREATE TABLE ... AS, and cast it"
                      .formatted(column));
            });
    PartitionSpec.Builder spec = PartitionSpec.builderFor(plain.schema());
    partitions.forEach(spec::identity);
    this.table =
        TableMetadata.newTableMetadata(plain.schema(), spec.build(), folder.toLiteral(), Map.of());
    // Iceberg has numbered the fields anew.
    this.schema = schema(TypeReader.columns(table.schema().asStruct()), partitions);
    this.entries = new Entries(storage, table, schema);
  }

  /** An empty Iceberg table that the files' entries fit. */
  public TableMetadata emptyTable() {
    return table;
  }

  /**
   * A file's entry in a manifest.
   *
   * @throws UnsupportedException if Iceberg's readers would misread it
   */
  public DataFile forIceberg(TableFile file, ParquetMetadata footer) {
    Entries.Inspection found = entries.inspect(file, footer);
    if (found.data() == null) {
      throw misread(file, requireNonNull(found.obstacle()));
    }
    return found.data();
  }

  /** Refuses a file that Delta's readers would misread. */
  public void requireFitForDelta(TableFile file, ParquetMetadata footer) {
    Optional<String> obstacle = entries.obstacleByName(file.location(), footer);
    if (obstacle.isPresent()) {
      throw misread(file, obstacle.get());
    }
  }

  /** The properties that an Iceberg table needs for these files, once all have their entries. */
  public Map<String, String> properties(List<DataFile> files) {
    Map<String, String> properties = new HashMap<>();
    properties.put(
        TableProperties.DEFAULT_NAME_MAPPING,
        NameMappingParser.toJson(schema.names().mapping()).replaceAll("\\n *", ""));
    PartitionNote.of(table.spec(), files)
        .filter(note -> note.contains("\"zero\"") || note.contains("\"precise\""))
        .ifPresent(note -> properties.put(PartitionNote.KEY, note));
    return properties;
  }

  private static MirrorSchema schema(List<Column> columns, List<String> partitions) {
    return new MirrorSchema(
        new SourceSchema(columns, columns, false, partitions, false, ""), FieldIds.empty());
  }

  private static UnsupportedException misread(TableFile file, String obstacle) {
    return new UnsupportedException(
        "its file %s %s; write that file anew, try the other format, or copy the rows with CREATE TABLE ... AS"
            .formatted(file.location().display(), obstacle));
  }
}
