package dev.tarn.formats.delta;

import io.delta.kernel.commit.CommitFailedException;
import io.delta.kernel.commit.CommitMetadata;
import io.delta.kernel.commit.CommitResponse;
import io.delta.kernel.commit.Committer;
import io.delta.kernel.data.Row;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.actions.Protocol;
import io.delta.kernel.internal.commit.DefaultFileSystemManagedTableOnlyCommitter;
import io.delta.kernel.internal.tablefeatures.TableFeatures;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import java.nio.file.Files;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Kernel's committer for tables on a file system, with what its builders lack: a way to commit
 * other metadata than they would, and knowledge of whether a failure left a commit behind.
 */
sealed class LogCommitter implements Committer permits StagingCommitter {
  private final LogFolder folder;
  private @Nullable Amendment amendment;
  private boolean mayHaveLanded;

  /** Gives the actions to commit in place of Kernel's. */
  interface Amendment {
    List<Row> apply(List<Row> actions, CommitMetadata commit);
  }

  LogCommitter(LogFolder folder) {
    this.folder = folder;
  }

  void amendWith(Amendment amendment) {
    this.amendment = amendment;
  }

  boolean amends() {
    return amendment != null;
  }

  @Override
  public CommitResponse commit(Engine engine, CloseableIterator<Row> actions, CommitMetadata commit)
      throws CommitFailedException {
    CloseableIterator<Row> amended =
        amendment == null
            ? actions
            : Utils.toCloseableIterator(
                amendment.apply(actions.toInMemoryList(), commit).iterator());
    mayHaveLanded = true;
    try {
      return DefaultFileSystemManagedTableOnlyCommitter.INSTANCE.commit(engine, amended, commit);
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

  /** Kernel lists features, which takes writer version 7, even where an older version has them. */
  static Protocol lowest(Protocol protocol) {
    var versions =
        TableFeatures.minimumRequiredVersions(
            protocol.getImplicitlyAndExplicitlySupportedFeatures());
    return TableFeatures.supportsWriterFeatures(versions._2)
        ? protocol
        : new Protocol(versions._1, versions._2);
  }
}
