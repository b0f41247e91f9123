package dev.tarn.formats.delta.kernel;

import io.delta.kernel.commit.CommitMetadata;
import io.delta.kernel.data.Row;
import java.util.List;

/** A change to a commit that Kernel's builders cannot be asked for. */
public sealed interface Amendment permits CreateAmendment, AlterAmendment, ExtraActions {
  /** Gives the actions to commit in place of Kernel's. */
  List<Row> apply(List<Row> actions, CommitMetadata commit);
}
