package dev.tarn.formats.iceberg;

import java.util.Map;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/** Lets Iceberg's library change a table, while the metadata that it commits stays in memory. */
public final class ScratchOperations implements TableOperations {
  private final FileIO io;
  private final String folder;
  private TableMetadata current;

  /** Manifests are written to {@code folder}. */
  public ScratchOperations(FileIO io, TableMetadata start, String folder) {
    this.io = io;
    this.folder = folder;
    this.current = start;
  }

  @Override
  public TableMetadata current() {
    return current;
  }

  @Override
  public TableMetadata refresh() {
    return current;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata next) {
    current = next;
  }

  @Override
  public FileIO io() {
    return io;
  }

  @Override
  public String metadataFileLocation(String name) {
    return folder + "/" + name;
  }

  @Override
  public LocationProvider locationProvider() {
    return LocationProviders.locationsFor(current.location(), Map.of());
  }
}
