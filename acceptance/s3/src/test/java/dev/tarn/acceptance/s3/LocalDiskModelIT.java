package dev.tarn.acceptance.s3;

import dev.tarn.acceptance.SharedServer;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.rows.AsOf;
import dev.tarn.api.rows.Changed;
import dev.tarn.api.rows.TableRows;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The {@link ChangeModel} with threads. {@code -Dtarn.changes} makes a longer search. */
class LocalDiskModelIT {
  @RegisterExtension static final SharedServer server = new SharedServer();

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "ICEBERG", "PAIMON", "KEYED_PAIMON"})
  void concurrentChangesAreSerializable(TableKind kind) throws Exception {
    try (Tarn tarn = Tarn.connect(server.url())) {
      TestTable table = ChangeModel.create(kind, server.server(), tarn);
      new ChangeModel(table)
          .check(Integer.getInteger("tarn.changes", 2), (change, random) -> make(change, table));
    }
  }

  private static ChangeModel.Answer make(ChangeModel.Change change, TestTable table) {
    try {
      if (change.sql() == null) {
        TableRows.Restored restored = table.stored().restore(AsOf.version(change.restored()));
        return restored.version() == restored.from()
            ? ChangeModel.Answer.NO_COMMIT
            : new ChangeModel.Answer(restored.version(), false);
      }
      Changed changed = table.sql(change.sql());
      return changed.inserted() + changed.updated() + changed.deleted() == 0
          ? ChangeModel.Answer.NO_COMMIT
          : new ChangeModel.Answer(changed.version(), false);
    } catch (ConflictException refused) {
      return ChangeModel.Answer.NO_COMMIT;
    }
  }
}
