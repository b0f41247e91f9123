package dev.tarn.formats.delta;

import io.delta.kernel.commit.CommitFailedException;
import io.delta.kernel.commit.CommitMetadata;
import io.delta.kernel.commit.CommitResponse;
import io.delta.kernel.commit.Committer;
import io.delta.kernel.data.Row;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.actions.Protocol;
import io.delta.kernel.internal.actions.SingleAction;
import io.delta.kernel.internal.commit.DefaultFileSystemManagedTableOnlyCommitter;
import io.delta.kernel.internal.tablefeatures.TableFeatures;
import io.delta.kernel.utils.CloseableIterator;
import java.nio.file.Files;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Kernel's committer for tables on a file system, with what its builders lack: a new table's
 * description, the lowest protocol, and knowledge of whether a failure left a commit behind.
 */
final class LogCommitter implements Committer {
  private final LogFolder folder;
  private final @Nullable String description;
  private boolean mayHaveLanded;

  /** The description applies only to a commit that starts the log. */
  LogCommitter(LogFolder folder, @Nullable String description) {
    this.folder = folder;
    this.description = description;
  }

  @Override
  public CommitResponse commit(Engine engine, CloseableIterator<Row> actions, CommitMetadata commit)
      throws CommitFailedException {
    mayHaveLanded = true;
    try {
      return DefaultFileSystemManagedTableOnlyCommitter.INSTANCE.commit(
          engine,
          commit.getVersion() == 0 ? actions.map(action -> amend(action, commit)) : actions,
          commit);
    } catch (CommitFailedException e) {
      if (e.isConflict()) {
        mayHaveLanded = false;
        throw e;
      }
      mayHaveLanded = !Files.notExists(folder.commit(commit.getVersion()));
      // Kernel would try a full disk 200 times over.
      throw new CommitFailedException(false, false, e.getMessage(), e);
    } catch (RuntimeException e) {
      mayHaveLanded = !Files.notExists(folder.commit(commit.getVersion()));
      throw e;
    }
  }

  boolean mayHaveLanded() {
    return mayHaveLanded;
  }

  private Row amend(Row action, CommitMetadata commit) {
    if (!action.isNullAt(SingleAction.METADATA_ORDINAL)) {
      return SingleAction.createMetadataSingleAction(
          described(commit.getEffectiveMetadata()).toRow());
    }
    if (!action.isNullAt(SingleAction.PROTOCOL_ORDINAL)) {
      return SingleAction.createProtocolSingleAction(lowest(commit.getEffectiveProtocol()).toRow());
    }
    return action;
  }

  private Metadata described(Metadata metadata) {
    return new Metadata(
        metadata.getId(),
        metadata.getName(),
        Optional.ofNullable(description),
        metadata.getFormat(),
        metadata.getSchemaString(),
        metadata.getSchema(),
        metadata.getPartitionColumns(),
        metadata.getCreatedTime(),
        metadata.getConfigurationMapValue());
  }

  /** Kernel lists features, which takes writer version 7, even where an older version has them. */
  private static Protocol lowest(Protocol protocol) {
    var versions =
        TableFeatures.minimumRequiredVersions(
            protocol.getImplicitlyAndExplicitlySupportedFeatures());
    return TableFeatures.supportsWriterFeatures(versions._2)
        ? protocol
        : new Protocol(versions._1, versions._2);
  }
}
