package dev.tarn.formats.convert;

import dev.tarn.api.table.TableDefinition;
import dev.tarn.core.format.Draft;
import dev.tarn.core.format.TableState;
import dev.tarn.formats.iceberg.IcebergFileIO;
import dev.tarn.formats.iceberg.IcebergFormat;
import dev.tarn.formats.mirror.InPlaceFiles;
import dev.tarn.json.Comments;
import dev.tarn.storage.FileEntry;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An Iceberg table's first metadata, over files that are there already. It lies in a hidden folder,
 * so until the store points to it the folder is the Parquet table that it was.
 */
final class IcebergConversion implements TableOperations {
  private static final Logger LOG = LoggerFactory.getLogger(IcebergConversion.class);

  private final Storage storage;
  private final Location attempts;
  private final Location folder;
  private TableMetadata metadata;

  private IcebergConversion(Storage storage, Location attempts, TableMetadata metadata) {
    this.storage = storage;
    this.attempts = attempts;
    this.folder = attempts.resolve(UUID.randomUUID().toString());
    this.metadata = metadata;
  }

  /** Writes the metadata. {@code lastCheck} runs just before the store is to take it. */
  static Draft draft(
      Storage storage,
      UUID id,
      TableDefinition definition,
      InPlaceFiles source,
      List<DataFile> files,
      Runnable lastCheck) {
    Map<String, String> properties =
        new HashMap<>(Comments.with(definition.comment(), definition.properties()));
    properties.keySet().removeAll(TableProperties.RESERVED_PROPERTIES);
    properties.putAll(source.properties(files));
    TableMetadata empty =
        TableMetadata.buildFrom(source.emptyTable()).setProperties(properties).build();
    return new IcebergConversion(
            storage, Location.parseLiteral(empty.location()).resolve("_converted/" + id), empty)
        .write(files, lastCheck);
  }

  private Draft write(List<DataFile> files, Runnable lastCheck) {
    TableState state;
    try {
      AppendFiles append = new BaseTable(this, "converted", report -> {}).newFastAppend();
      files.forEach(append::appendFile);
      append.commit();
      Location file = folder.resolve("00000-" + UUID.randomUUID() + ".metadata.json");
      TableMetadataParser.write(metadata, io().newOutputFile(file.toLiteral()));
      state =
          new IcebergFormat(storage)
              .register(TableDefinition.of(IcebergFormat.NAME, List.of()), file);
      lastCheck.run();
    } catch (RuntimeException e) {
      delete(attempt -> attempt.equals(folder));
      throw e;
    }
    return new Draft() {
      @Override
      public TableState state() {
        return state;
      }

      @Override
      public TableState write() {
        return state;
      }

      @Override
      public void discard() {
        delete(attempt -> attempt.equals(folder));
      }

      @Override
      public void tidy(boolean managed) {
        delete(attempt -> !attempt.equals(folder));
      }
    };
  }

  private void delete(Predicate<Location> chosen) {
    try (Stream<FileEntry> entries = storage.list(attempts)) {
      for (Location attempt : entries.map(FileEntry::location).filter(chosen).toList()) {
        storage.deleteTree(attempt);
      }
      storage.removeIfEmpty(List.of(attempts, attempts.parent()));
    } catch (IOException | RuntimeException e) {
      LOG.debug("Could not tidy {}", attempts, e);
    }
  }

  @Override
  public TableMetadata current() {
    return metadata;
  }

  @Override
  public TableMetadata refresh() {
    return metadata;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata next) {
    metadata = next;
  }

  @Override
  public FileIO io() {
    return new IcebergFileIO(storage);
  }

  @Override
  public String metadataFileLocation(String name) {
    return folder.resolve(name).toLiteral();
  }

  @Override
  public LocationProvider locationProvider() {
    return LocationProviders.locationsFor(metadata.location(), Map.of());
  }
}
