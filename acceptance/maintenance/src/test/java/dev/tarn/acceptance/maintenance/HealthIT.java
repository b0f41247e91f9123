package dev.tarn.acceptance.maintenance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.maintenance.FileTotals;
import dev.tarn.api.maintenance.TableHealth;
import dev.tarn.api.maintenance.TableSize;
import dev.tarn.api.rows.Row;
import dev.tarn.json.Json;
import dev.tarn.json.ModelJson;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HealthIT {
  @RegisterExtension static final Lake LAKE = new Lake();

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "ICEBERG_V3")
  void advisesUntilItsAdviceIsTaken(TableKind kind) {
    TestTable table = LAKE.create(kind).fill(3, 2);

    TableHealth before = health(table);
    assertThat(before.rows()).isEqualTo(6);
    assertThat(before.sizes().get(0).files()).isEqualTo(before.data());
    assertThat(before.filesAfterOptimize()).isOne();
    assertThat(before.advice())
        .extracting(TableHealth.Advice::command)
        .containsExactly("tarn table optimize " + table.name.display());
    assertThat(size(table))
        .isEqualTo(new TableSize(6, kind != TableKind.KEYED_PAIMON, before.data()));

    table.run(before.advice().get(0).task());

    TableHealth after = health(table);
    assertThat(after.data().files()).isOne();
    assertThat(after.advice()).isEmpty();
    assertThat(size(table).files()).isEqualTo(after.data());
    assertThat(TableHealth.WORST_FIRST.compare(before, after)).isNegative();
  }

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "ICEBERG", "PAIMON"})
  void showsTheFilesThatOnlyOldVersionsHold(TableKind kind) throws IOException {
    TestTable table = LAKE.create(kind).fill(4, 1);
    Vacuuming.overwrite(table, 0, 1);

    TableHealth young = health(table);
    assertThat(young.data().files()).isOne();
    assertThat(young.space().stored().files()).isEqualTo(table.everyFile().size());
    assertThat(young.space().freeable()).isEqualTo(FileTotals.NONE);
    assertThat(young.space().retained().files()).isGreaterThanOrEqualTo(4);

    table.run(Vacuuming.ERASE);

    assertThat(Vacuuming.dataFiles(table)).hasSize(1);
    assertThat(health(table).space().retained().files())
        .isLessThanOrEqualTo(young.space().retained().files() - 4);
  }

  @Test
  void countsAReplacedKeyOnce() {
    TestTable table = LAKE.create(TableKind.KEYED_PAIMON).fill(1, 3);
    table.append(List.of(Row.of(1, "new", "new")));

    assertThat(health(table))
        .extracting(TableHealth::rows, TableHealth::deletedRows)
        .containsExactly(3L, 1L);
    assertThat(LAKE.shell().run("tarn table get " + table.name.display()).out())
        .containsPattern("Rows +at most 4\nData +2 files");
  }

  @Test
  void aWorkerFindsTheSameHealth() {
    TestTable table = LAKE.create(TableKind.ICEBERG).fill(2, 1);

    String answer = LAKE.server().get("/api/tarn/v1/tables/" + table.name + "/health").body();

    assertThat(ModelJson.read(Json.parse(answer.getBytes(UTF_8), answer), TableHealth.class))
        .isEqualTo(health(table));
  }

  @Test
  void aTableWhoseFilesAreGoneHasNoSize() throws IOException {
    TestTable table = LAKE.create(TableKind.DELTA).fill(1, 1);

    table.storage.deleteTree(table.folder);

    assertThat(table.tarn.statistics().size(table.name)).isEmpty();
  }

  private static TableHealth health(TestTable table) {
    return table.tarn.maintenance().health(table.info());
  }

  private static TableSize size(TestTable table) {
    return table.tarn.statistics().size(table.name).orElseThrow();
  }
}
