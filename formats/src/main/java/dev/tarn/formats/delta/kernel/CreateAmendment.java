package dev.tarn.formats.delta.kernel;

import io.delta.kernel.commit.CommitMetadata;
import io.delta.kernel.data.Row;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.actions.SingleAction;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Kernel's builder of tables takes no description, and asks for a higher protocol than is needed.
 *
 * @param properties those that it would refuse as unknown
 */
public record CreateAmendment(@Nullable String description, Map<String, String> properties)
    implements Amendment {
  @Override
  public List<Row> apply(List<Row> actions, CommitMetadata commit) {
    return actions.stream().map(action -> amend(action, commit)).toList();
  }

  private Row amend(Row action, CommitMetadata commit) {
    if (!action.isNullAt(SingleAction.METADATA_ORDINAL)) {
      return SingleAction.createMetadataSingleAction(
          described(commit.getEffectiveMetadata().withMergedConfiguration(properties)).toRow());
    }
    if (!action.isNullAt(SingleAction.PROTOCOL_ORDINAL)) {
      return SingleAction.createProtocolSingleAction(
          Protocols.lowest(commit.getEffectiveProtocol()).toRow());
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
}
