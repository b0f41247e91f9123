package dev.tarn.formats.delta;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.formats.delta.kernel.AlterAmendment;
import dev.tarn.formats.delta.kernel.LoggedMetadata;
import dev.tarn.formats.table.Evolution;
import io.delta.kernel.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;

/**
 * What an {@link Evolution} makes of a log's metadata. It is worked out once, since the files of a
 * write know a new column by a name that is chosen at random.
 */
record NewColumns(LoggedMetadata base, AlterAmendment.Edit edit) {
  static NewColumns of(
      DeltaLog log, List<Column> expected, Evolution evolution, TableDefinition loaded) {
    Snapshot snapshot = log.latest();
    LoggedMetadata base = LoggedMetadata.of(snapshot);
    LoggedTable logged = DeltaLog.describe(base);
    DeltaWrite.requireColumns(logged.columns(), expected);
    TableDefinition table =
        loaded
            .withColumns(logged.columns())
            .withLayout(Layout.partitionedBy(logged.partitionColumns()))
            .withProperties(logged.configuration());
    return new NewColumns(
        base,
        new NextMetadata(
                snapshot, log.engine(), table, evolution.changes(), evolution.applyTo(table))
            .edit());
  }

  /** What makes the change in a commit that follows this snapshot. */
  AlterAmendment after(Snapshot snapshot) {
    LoggedMetadata latest = LoggedMetadata.of(snapshot);
    if (!latest.schema().equals(base.schema())
        || !latest.partitionColumns().equals(base.partitionColumns())
        || !latest.configuration().equals(base.configuration())
        || !Objects.equals(latest.description(), base.description())) {
      throw new ConflictException("another writer altered it during the write; load it again");
    }
    return new AlterAmendment(
        edit, new AlterAmendment.Label(UUID.randomUUID().toString(), "WRITE", Map.of()));
  }
}
