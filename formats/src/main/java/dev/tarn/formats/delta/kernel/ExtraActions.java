package dev.tarn.formats.delta.kernel;

import io.delta.kernel.commit.CommitMetadata;
import io.delta.kernel.data.Row;
import java.util.List;
import java.util.stream.Stream;

/** Adds actions to a commit that are right for its table, but that Kernel would refuse. */
public record ExtraActions(List<Row> extra) implements Amendment {
  @Override
  public List<Row> apply(List<Row> actions, CommitMetadata commit) {
    return Stream.concat(actions.stream(), extra.stream()).toList();
  }
}
