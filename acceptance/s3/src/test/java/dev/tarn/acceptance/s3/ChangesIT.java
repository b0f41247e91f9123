package dev.tarn.acceptance.s3;

import static dev.tarn.acceptance.s3.TableContract.A1;
import static dev.tarn.acceptance.s3.TableContract.A2;
import static dev.tarn.acceptance.s3.TableContract.B3;
import static dev.tarn.acceptance.s3.TableContract.B4;
import static dev.tarn.acceptance.s3.TableContract.ID;
import static dev.tarn.acceptance.s3.TableContract.IN_A;
import static dev.tarn.acceptance.s3.TableContract.N;
import static dev.tarn.acceptance.s3.TableContract.PART;


import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.provider.EnumSource;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.api.extension.RegisterExtension;
import dev.tarn.acceptance.Server;
import dev.tarn.acceptance.SharedServer;
import dev.tarn.api.Tarn;
import org.junit.jupiter.api.Test;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/** Changes in SQL on the local disk. */
class ChangesIT implements ChangeContract {
  @RegisterExtension static final SharedServer server = new SharedServer();
  private static Tarn tarn;

  @BeforeAll
  static void connect() {
    tarn = Tarn.connect(server.url());
  }

  @Override
  public Server server() {
    return server.server();
  }

  @Override
  public Tarn tarn() {
    return tarn;
  }

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "ICEBERG", "PAIMON"})
  void theHistoryCountsOnlyTheRowsThatChanged(TableKind kind) {
    TestTable table = kind.create(server(), tarn, kind.define(List.of(ID, PART, N)));
    table.append(A1, A2, B3, B4);

    table.sql("UPDATE $t SET n = 0 WHERE id = 1");
    table.sql("DELETE FROM $t WHERE part = 'b'");

    assertThat(table.stored().history())
        .extracting(version -> version.operation() + " " + version.rowsAdded() + " " + version.rowsRemoved())
        .startsWith("DELETE 0 2", "UPDATE 1 1");
  }

  @Test
  void rowsKeepTheirIdsOrTheChangeIsRefused() {
    TableKind kind = TableKind.ICEBERG_V3;
    TestTable table = kind.create(server(), tarn, kind.define(List.of(ID, PART, N), "part"));
    table.append(A1, A2, B3);

    for (String change : List.of("UPDATE $t SET n = 0", "DELETE FROM $t WHERE id = 1")) {
      assertThatThrownBy(() -> table.sql(change)).hasMessageContaining("row lineage");
    }
    table.sql("DELETE FROM $t WHERE part = 'a'");

    assertThat(table.read()).containsExactly(B3);
  }
}
