package dev.tarn.formats.delta;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.formats.delta.kernel.AlterAmendment;
import dev.tarn.formats.delta.kernel.Amendment;
import dev.tarn.formats.delta.kernel.CommitDescription;
import dev.tarn.formats.delta.kernel.KernelCommits;
import dev.tarn.formats.delta.kernel.KernelValues;
import dev.tarn.storage.Location;
import dev.tarn.storage.UnsettledWriteException;
import io.delta.kernel.commit.CommitFailedException;
import io.delta.kernel.commit.CommitMetadata;
import io.delta.kernel.commit.CommitResponse;
import io.delta.kernel.commit.Committer;
import io.delta.kernel.data.Row;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Commits by creating the log's next file. It has what Kernel's own committer lacks: a way to
 * commit other metadata than the builders would, and knowledge of whether a failure left a commit
 * behind.
 */
sealed class LogCommitter implements Committer permits StagingCommitter {
  private final LogFolder folder;
  private @Nullable Amendment amendment;
  private @Nullable CommitDescription description;
  private @Nullable String user;
  private List<Row> appended = List.of();
  private boolean mayHaveLanded;
  private @Nullable Long landed;

  LogCommitter(LogFolder folder) {
    this.folder = folder;
  }

  void amendWith(Amendment amendment) {
    this.amendment = amendment;
  }

  void describeAs(CommitDescription description) {
    this.description = description;
  }

  /** Names the user of a commit that keeps its own description. */
  void signAs(@Nullable String user) {
    this.user = user;
  }

  /** Adds actions that Kernel is not to see. */
  void append(List<Row> actions) {
    appended = actions;
  }

  /** The actions to write in place of Kernel's. */
  final CloseableIterator<Row> completed(CloseableIterator<Row> actions, CommitMetadata commit) {
    CloseableIterator<Row> amended =
        amendment == null
            ? actions
            : KernelValues.iterator(amendment.apply(actions.toInMemoryList(), commit));
    if (description != null) {
      amended = description.applyTo(amended, commit);
    } else if (user != null) {
      amended = CommitDescription.sign(amended, user);
    }
    return amended.combine(KernelValues.iterator(appended));
  }

  /** Whether the commit does more than Kernel knows of. */
  boolean amends() {
    return amendment != null || !appended.isEmpty();
  }

  final Optional<AlterAmendment> alteration() {
    return amendment instanceof AlterAmendment alter ? Optional.of(alter) : Optional.empty();
  }

  @Override
  public CommitResponse commit(Engine engine, CloseableIterator<Row> actions, CommitMetadata commit)
      throws CommitFailedException {
    CloseableIterator<Row> completed = completed(actions, commit);
    if (KernelCommits.isCatalogManaged(commit)) {
      throw new UnsupportedException("a table is catalog-managed only if it was staged as one");
    }
    Location file = folder.commit(commit.getVersion());
    String url = KernelFileIO.url(file);
    folder.storage().requireExclusiveWrites(file);
    try {
      engine.getJsonHandler().writeJsonFileAtomically(url, completed, false);
    } catch (FileAlreadyExistsException e) {
      throw new CommitFailedException(true, true, "Another writer took the version.", e);
    } catch (IOException | RuntimeException e) {
      mayHaveLanded = UnsettledWriteException.caused(e);
      // Kernel would try a full disk 200 times over.
      throw new CommitFailedException(false, false, e.getMessage(), e);
    }
    landedAs(commit.getVersion());
    // Kernel's own committer asks the store for the size, and calls the commit failed if that
    // fails. Nothing here reads a file by its size.
    return KernelCommits.published(FileStatus.of(url));
  }

  boolean mayHaveLanded() {
    return mayHaveLanded || landed != null;
  }

  /** The version, once the commit is known to be made. */
  final Optional<Long> landed() {
    return Optional.ofNullable(landed);
  }

  final void landedAs(long version) {
    landed = version;
  }
}
