package dev.tarn.formats.iceberg.rows;

import dev.tarn.api.Name;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.InternalException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.SourceException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.spi.Commits;
import dev.tarn.api.spi.Document;
import dev.tarn.formats.iceberg.Alter;
import dev.tarn.formats.iceberg.MetadataText;
import dev.tarn.formats.table.Evolution;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.UpdateRequirements;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequestParser;

/**
 * A table as the catalog had it at one moment, which one commit can follow. It does not refresh,
 * and a lost race comes out as a {@link ConflictException}: the writer has to check the table anew.
 */
final class LoadedTable implements TableOperations {
  private final Commits commits;
  private final Name name;
  private final FileIO io;
  private TableMetadata committed;
  private TableMetadata metadata;
  private boolean mayHaveLanded;

  LoadedTable(Commits commits, Name name, FileIO io) {
    Document document = commits.load(name);
    this.commits = commits;
    this.name = name;
    this.io = io;
    this.metadata = TableMetadataParser.fromJson(document.file(), document.text());
    this.committed = metadata;
  }

  /** Gives the table other columns, which reach the catalog only with the commit that follows. */
  void evolve(Evolution evolution) {
    if (!evolution.isEmpty()) {
      metadata = Alter.columns(metadata, evolution.changes());
    }
  }

  /** The same table as it is now. */
  LoadedTable again() {
    return new LoadedTable(commits, name, io);
  }

  /** The table, for work on its files. */
  Table table() {
    if (metadata.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
      throw new UnsupportedException(
          "it is encrypted, and Tarn has no keys; use an engine such as Spark");
    }
    return new BaseTable(this, name.display(), report -> {});
  }

  /** Whether a commit was made, or failed in a way that leaves that open. */
  boolean mayHaveLanded() {
    return mayHaveLanded;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata next) {
    List<UpdateRequirement> requirements =
        new ArrayList<>(UpdateRequirements.forUpdateTable(committed, next.changes()));
    // The rows were checked against these columns, and another writer may make one required.
    requirements.add(new UpdateRequirement.AssertCurrentSchemaID(committed.currentSchemaId()));
    String request =
        UpdateTableRequestParser.toJson(new UpdateTableRequest(requirements, next.changes()));
    mayHaveLanded = true;
    try {
      commits.commit(name, request);
    } catch (RuntimeException e) {
      requireLanded(next.currentSnapshot(), e);
    }
    metadata = next;
    committed = next;
  }

  /**
   * A request that is late may still arrive, so not finding the snapshot settles nothing. Nor does
   * a conflict alone: whatever repeats a request on its way has it lose to its own first try.
   */
  private void requireLanded(Snapshot snapshot, RuntimeException failure) {
    boolean refused =
        failure instanceof TarnException
            && !(failure instanceof OutcomeUnknownException
                || failure instanceof InternalException
                || failure instanceof SourceException);
    try {
      if (again().current().snapshot(snapshot.snapshotId()) != null) {
        return;
      }
    } catch (RuntimeException e) {
      failure.addSuppressed(e);
      refused &= !(failure instanceof ConflictException);
    }
    if (refused) {
      mayHaveLanded = false;
      throw failure;
    }
    // Iceberg leaves its manifests in place for this exception alone.
    throw new CommitStateUnknownException(
        new OutcomeUnknownException(
            "the commit may or may not have been made (%s); look for snapshot %s in its history before trying again"
                .formatted(failure.getMessage(), snapshot.snapshotId()),
            failure));
  }

  @Override
  public boolean requireStrictCleanup() {
    return false;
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
  public FileIO io() {
    return io;
  }

  @Override
  public String metadataFileLocation(String fileName) {
    return MetadataText.folder(metadata.location(), metadata.properties()) + "/" + fileName;
  }

  @Override
  public LocationProvider locationProvider() {
    return LocationProviders.locationsFor(metadata.location(), metadata.properties());
  }
}
