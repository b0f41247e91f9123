package dev.tarn.formats.delta.kernel;

import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.actions.Protocol;
import io.delta.kernel.internal.tablefeatures.TableFeatures;
import java.util.Optional;
import java.util.Set;

/** Chooses the {@code protocol} action that shuts out the fewest readers and writers. */
final class Protocols {
  private Protocols() {}

  /** Kernel lists features, which takes writer version 7, even where an older version has them. */
  static Protocol lowest(Protocol protocol) {
    var versions =
        TableFeatures.minimumRequiredVersions(
            protocol.getImplicitlyAndExplicitlySupportedFeatures());
    return TableFeatures.supportsWriterFeatures(versions._2)
        ? protocol
        : new Protocol(versions._1, versions._2);
  }

  /** The protocol with the features of {@code planned} and of the metadata, unless that is base. */
  static Optional<Protocol> upgrade(Protocol base, Protocol planned, Metadata metadata) {
    Protocol needed =
        TableFeatures.autoUpgradeProtocolBasedOnMetadata(metadata, Set.of(), planned)
            .map(upgrade -> upgrade._1)
            .orElse(planned);
    if (needed
        .getImplicitlyAndExplicitlySupportedFeatures()
        .equals(base.getImplicitlyAndExplicitlySupportedFeatures())) {
      return Optional.empty();
    }
    // A table that lists its features may not go back to a version that implies them.
    return Optional.of(base.supportsWriterFeatures() ? needed : lowest(needed));
  }
}
