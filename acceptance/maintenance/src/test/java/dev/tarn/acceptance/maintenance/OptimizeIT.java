package dev.tarn.acceptance.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.maintenance.Optimize;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OptimizeIT {
  @RegisterExtension static final Lake LAKE = new Lake();

  @ParameterizedTest
  @EnumSource(TableKind.class)
  void keepsEveryRow(TableKind kind) {
    for (Lake.Store store : Lake.Store.values()) {
      TestTable table = LAKE.create(store, kind, kind.define("part")).fill(2, 4);

      table.run(Optimize.DEFAULT);

      assertThat(table.read()).containsExactlyInAnyOrderElementsOf(TestTable.rows(0, 8));
    }
  }
}
