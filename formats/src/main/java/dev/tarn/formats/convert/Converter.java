package dev.tarn.formats.convert;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.core.format.Conversion;
import dev.tarn.core.format.Draft;
import dev.tarn.core.hive.HiveProperties;
import dev.tarn.formats.delta.DeltaConversion;
import dev.tarn.formats.delta.DeltaFormat;
import dev.tarn.formats.delta.kernel.LiveFile;
import dev.tarn.formats.iceberg.IcebergFormat;
import dev.tarn.formats.mirror.InPlaceFiles;
import dev.tarn.formats.mirror.Readers;
import dev.tarn.formats.parquet.FooterValues;
import dev.tarn.formats.parquet.Footers;
import dev.tarn.formats.parquet.ParquetFile;
import dev.tarn.formats.table.Failures;
import dev.tarn.formats.table.TableFile;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import dev.tarn.storage.routing.ConfinedStorage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.regex.Pattern;
import org.apache.iceberg.DataFile;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;

/**
 * Converts one table at a time, in the catalog's process. Like a mirror, it reads footers and no
 * rows.
 */
public final class Converter {
  private static final int BYTES_OF_A_FILE = 2_000;
  private static final int BYTES_OF_A_FIELD = 400;

  /** What Hive and Spark note about a folder of files, and would be untrue from now on. */
  private static final Pattern HIVE_NOTES =
      Pattern.compile(
          "table-type|EXTERNAL|TRANSLATED_TO_EXTERNAL|external\\.table\\.purge|transient_lastDdlTime|bucketing_version|COLUMN_STATS_ACCURATE"
              + "|numFiles\\w*|numPartitions|numRows|totalSize|rawDataSize|spark\\.sql\\..*");

  private final Storage storage;
  private final Semaphore turn = new Semaphore(1);

  public Converter(Storage storage) {
    this.storage = storage;
  }

  /** As {@link TableFormat#convert}. */
  public Draft plan(Conversion conversion) {
    if (!Set.of(DeltaFormat.NAME, IcebergFormat.NAME).contains(conversion.format())) {
      throw new InvalidArgumentException(
          "A table is converted to delta or iceberg, not to '%s'.".formatted(conversion.format()));
    }
    if (!turn.tryAcquire()) {
      throw new UnavailableException(
          "Another table is being converted. Try again when that is done.");
    }
    try {
      return Failures.explain(attempt(conversion), () -> draft(conversion));
    } finally {
      turn.release();
    }
  }

  private Draft draft(Conversion conversion) throws IOException {
    TableInfo table = conversion.table();
    Location folder = Location.parse(requireNonNull(table.location()));
    Storage reach = conversion.confined() ? new ConfinedStorage(storage, folder) : storage;
    if (storage.reaches(folder) && reach.isFile(folder)) {
      throw new UnsupportedException(
          "its location is a file; move that into a folder, and register the folder");
    }

    SourceFiles source = SourceFiles.of(reach, conversion);
    requireRoom(source);
    boolean toDelta = conversion.format().equals(DeltaFormat.NAME);
    Set<MessageType> schemas = ConcurrentHashMap.newKeySet();
    var unused =
        Readers.map(
            source.files(), file -> schemas.add(footer(reach, file).getFileMetaData().getSchema()));
    List<Column> columns = TargetColumns.of(source.columns(), schemas, toDelta);
    List<Column> keys = source.partitions().stream().map(columns::get).toList();
    TableDefinition definition =
        new TableDefinition(
            conversion.format(),
            table.location(),
            columns,
            Layout.partitionedBy(keys.stream().map(Column::name).toList()),
            table.comment(),
            properties(table.definition()));
    InPlaceFiles inPlace = new InPlaceFiles(reach, definition, folder);
    if (toDelta) {
      DeltaConversion log = new DeltaConversion(reach, definition, folder);
      List<LiveFile> files =
          Readers.map(
              source.files(),
              file -> {
                ParquetMetadata footer = footer(reach, file, keys);
                inPlace.requireFitForDelta(file, footer);
                return log.describe(file, reach.describe(file.location()).modified(), footer);
              });
      return log.draft(
          files,
          conversion.user(),
          () -> Failures.explain(attempt(conversion), () -> unchanged(reach, conversion, source)));
    }
    List<DataFile> files =
        Readers.map(source.files(), file -> inPlace.forIceberg(file, footer(reach, file, keys)));
    return IcebergConversion.draft(
        reach,
        table.id(),
        definition,
        inPlace,
        files,
        () -> {
          try {
            unchanged(reach, conversion, source);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  private static SourceFiles unchanged(Storage storage, Conversion conversion, SourceFiles before)
      throws IOException {
    if (!SourceFiles.of(storage, conversion).files().equals(before.files())) {
      throw new ConflictException("its files changed meanwhile; stop its writers, and try again");
    }
    return before;
  }

  /** The statistics of all files are held until they are written. */
  private static void requireRoom(SourceFiles source) {
    long most =
        Runtime.getRuntime().maxMemory()
            / 4
            / (BYTES_OF_A_FILE + BYTES_OF_A_FIELD * (long) source.columns().size());
    if (source.files().size() > most) {
      throw new UnsupportedException(
          "it has %s files, and the catalog's memory allows %s; start the catalog with a larger heap"
              .formatted(source.files().size(), most));
    }
  }

  /**
   * Where a file holds a partition column too, some readers take its values and others the
   * partition's.
   */
  private static ParquetMetadata footer(Storage storage, TableFile file, List<Column> keys) {
    ParquetMetadata footer = footer(storage, file);
    FooterValues stored = new FooterValues(footer);
    for (int i = 0; i < keys.size(); i++) {
      Column key = keys.get(i);
      Object value = file.partition().get(i);
      if (stored.bounds(List.of(key.name()), key.type()).stream()
          .anyMatch(bound -> !Objects.deepEquals(bound, value))) {
        throw new UnsupportedException(
            "its file %s has other values in '%s' than its partition gives it; move the file, or write it anew"
                .formatted(file.location().display(), key.name()));
      }
    }
    return footer;
  }

  private static ParquetMetadata footer(Storage storage, TableFile file) {
    ParquetFile stored = new ParquetFile(storage, file.location());
    try {
      return Footers.of(stored);
    } catch (IOException | RuntimeException e) {
      throw Failures.unreadable("file " + file.location().display(), stored.isGone(), e);
    }
  }

  private static Map<String, String> properties(TableDefinition table) {
    Map<String, String> properties = new HashMap<>(table.properties());
    if (HiveProperties.isHive(table)) {
      properties
          .keySet()
          .removeIf(
              key -> HiveProperties.describesStorage(key) || HIVE_NOTES.matcher(key).matches());
    }
    return properties;
  }

  private static String attempt(Conversion conversion) {
    return "convert table " + conversion.table().name().display();
  }
}
