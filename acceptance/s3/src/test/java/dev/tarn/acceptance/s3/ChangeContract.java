package dev.tarn.acceptance.s3;

import static dev.tarn.acceptance.s3.TableContract.A1;
import static dev.tarn.acceptance.s3.TableContract.A2;
import static dev.tarn.acceptance.s3.TableContract.B3;
import static dev.tarn.acceptance.s3.TableContract.B4;
import static dev.tarn.acceptance.s3.TableContract.ID;
import static dev.tarn.acceptance.s3.TableContract.IN_A;
import static dev.tarn.acceptance.s3.TableContract.N;
import static dev.tarn.acceptance.s3.TableContract.PART;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.rows.Changed;
import dev.tarn.api.rows.Row;
import dev.tarn.api.table.TableBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Changes in SQL, for every format on every store, as the format's own library reads them. */
interface ChangeContract extends TableHost {
  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"ICEBERG_V3", "CATALOG_MANAGED_DELTA"})
  default void aChangeBringsNoDeletedRowBack(TableKind kind, @TempDir Path scratch)
      throws IOException {
    TableBuilder definition = kind.define(List.of(ID, PART, N), "part");
    kind.deletingRows().forEach(definition::option);
    TestTable table = create(kind, definition);
    table.append(A1, A2, Row.of(5, "a", 50), Row.of(6, "a", 60), B3, B4);
    table.library().deleteRow(table.latest().files(IN_A).get(0), 0, scratch.resolve("deleting"));

    Changed changed =
        table.sql(
            """
            MERGE INTO $t t USING (VALUES (1, 'c', 11), (2, 'a', 21), (5, 'a', NULL)) s(id, part, n) ON t.id = s.id
            WHEN MATCHED AND s.n IS NULL THEN DELETE WHEN MATCHED THEN UPDATE WHEN NOT MATCHED THEN INSERT""");

    assertThat(changed).isEqualTo(new Changed(1, 1, 1, changed.version()));
    assertThat(table.library().open(scratch.resolve("reading")).rows())
        .containsExactlyInAnyOrder(
            Row.of(1, "c", 11), Row.of(2, "a", 21), Row.of(6, "a", 60), B3, B4);
  }

  @ParameterizedTest
  @EnumSource
  default void aPartitionIsReplacedEvenWhereRowsHaveIds(TableKind kind, @TempDir Path scratch)
      throws IOException {
    TestTable table = create(kind, kind.define(List.of(ID, PART, N), "part"));
    table.sql("INSERT INTO $t VALUES (1, 'a', 10), (2, 'a', 20), (3, 'b', 30), (4, 'b', NULL)");
    Path input = Files.writeString(scratch.resolve("a.csv"), "id,part,n\n7,a,70\n");

    Changed changed =
        tarn().transfers(remark -> {}).replace(table.info(), "part = 'a'", input, Map.of());

    assertThat(changed).isEqualTo(new Changed(1, 0, 2, changed.version()));
    assertThat(table.library().open(scratch.resolve("reading")).rows())
        .containsExactlyInAnyOrder(Row.of(7, "a", 70), B3, B4);
  }
}
