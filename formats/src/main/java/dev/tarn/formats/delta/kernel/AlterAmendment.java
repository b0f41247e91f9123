package dev.tarn.formats.delta.kernel;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.json.Json;
import io.delta.kernel.commit.CommitMetadata;
import io.delta.kernel.data.Row;
import io.delta.kernel.internal.actions.CommitInfo;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.actions.Protocol;
import io.delta.kernel.internal.actions.SingleAction;
import io.delta.kernel.internal.types.DataTypeJsonSerDe;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.types.StringType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes a commit change a table's metadata in any way, and raises its protocol to match. */
public record AlterAmendment(Edit edit, Label label) implements Amendment {
  /**
   * What the metadata becomes.
   *
   * @param schema JSON
   * @param removed the properties to take out of those that Kernel would commit
   * @param set the properties to add to them
   */
  public record Edit(
      String schema,
      List<String> partitionColumns,
      @Nullable String description,
      Set<String> removed,
      Map<String, String> set) {}

  /** What the commit says of itself in the table's history. */
  public record Label(String transactionId, String operation, Map<String, String> parameters) {}

  @Override
  public List<Row> apply(List<Row> actions, CommitMetadata commit) {
    Metadata metadata = edited(commit.getEffectiveMetadata());
    List<Row> amended = new ArrayList<>();
    amended.add(
        SingleAction.createCommitInfoSingleAction(labelled(commit.getCommitInfo()).toRow()));
    upgrade(commit)
        .ifPresent(
            protocol -> amended.add(SingleAction.createProtocolSingleAction(protocol.toRow())));
    amended.add(SingleAction.createMetadataSingleAction(metadata.toRow()));
    for (Row action : actions) {
      if (action.isNullAt(SingleAction.COMMIT_INFO_ORDINAL)
          && action.isNullAt(SingleAction.PROTOCOL_ORDINAL)
          && action.isNullAt(SingleAction.METADATA_ORDINAL)) {
        amended.add(action);
      }
    }
    return amended;
  }

  /** The protocol as {@code /delta/v1} spells it, if the commit raises it. */
  public Optional<ObjectNode> raisedProtocol(CommitMetadata commit) {
    return upgrade(commit)
        .map(
            protocol ->
                Json.object()
                    .put("min-reader-version", protocol.getMinReaderVersion())
                    .put("min-writer-version", protocol.getMinWriterVersion())
                    .<ObjectNode>set(
                        "reader-features", Json.strings(List.copyOf(protocol.getReaderFeatures())))
                    .set(
                        "writer-features",
                        Json.strings(List.copyOf(protocol.getWriterFeatures()))));
  }

  private Optional<Protocol> upgrade(CommitMetadata commit) {
    return Protocols.upgrade(
        commit.getReadProtocolOpt().orElseThrow(),
        commit.getEffectiveProtocol(),
        edited(commit.getEffectiveMetadata()));
  }

  private Metadata edited(Metadata metadata) {
    Map<String, String> configuration = new HashMap<>(metadata.getConfiguration());
    configuration.keySet().removeAll(edit.removed());
    configuration.putAll(edit.set());
    return new Metadata(
        metadata.getId(),
        metadata.getName(),
        Optional.ofNullable(edit.description()),
        metadata.getFormat(),
        edit.schema(),
        DataTypeJsonSerDe.deserializeStructType(edit.schema()),
        VectorUtils.buildArrayValue(edit.partitionColumns(), StringType.STRING),
        metadata.getCreatedTime(),
        VectorUtils.stringStringMapValue(configuration));
  }

  private CommitInfo labelled(CommitInfo info) {
    return new CommitInfo(
        info.getInCommitTimestamp(),
        info.getTimestamp(),
        info.getEngineInfo(),
        Optional.of(label.operation()),
        label.parameters(),
        Optional.of(false),
        Optional.of(label.transactionId()),
        Map.of());
  }
}
