package dev.tarn.formats.delta.kernel;

import io.delta.kernel.SnapshotBuilder;
import io.delta.kernel.commit.CommitMetadata;
import io.delta.kernel.commit.CommitResponse;
import io.delta.kernel.internal.actions.DomainMetadata;
import io.delta.kernel.internal.files.ParsedCatalogCommitData;
import io.delta.kernel.internal.files.ParsedLogData;
import io.delta.kernel.internal.files.ParsedPublishedDeltaData;
import io.delta.kernel.internal.tablefeatures.TableFeatures;
import io.delta.kernel.utils.FileStatus;
import java.util.List;
import java.util.Optional;

/** What Kernel and a committer tell each other about commits. */
public final class KernelCommits {
  private KernelCommits() {}

  public static boolean isCatalogManaged(CommitMetadata commit) {
    return TableFeatures.isCatalogManagedSupported(commit.getEffectiveProtocol());
  }

  public static Optional<Long> inCommitTimestamp(CommitMetadata commit) {
    return commit.getCommitInfo().getInCommitTimestamp();
  }

  /** The JSON that a commit sets for a domain, if it sets any. */
  public static Optional<String> domainMetadata(CommitMetadata commit, String domain) {
    return commit.getCommitDomainMetadatas().stream()
        .filter(metadata -> metadata.getDomain().equals(domain))
        .map(DomainMetadata::getConfiguration)
        .findFirst();
  }

  /** The answer for a commit that is in the log's folder. */
  public static CommitResponse published(FileStatus file) {
    return new CommitResponse(ParsedPublishedDeltaData.forFileStatus(file));
  }

  /** The answer for a staged commit that the catalog has accepted. */
  public static CommitResponse ratified(FileStatus file) {
    return new CommitResponse(ParsedCatalogCommitData.forFileStatus(file));
  }

  /** Has snapshots include staged commits that the catalog has accepted, given oldest first. */
  public static SnapshotBuilder withRatified(SnapshotBuilder snapshots, List<FileStatus> files) {
    return snapshots.withLogData(
        files.stream().<ParsedLogData>map(ParsedCatalogCommitData::forFileStatus).toList());
  }
}
