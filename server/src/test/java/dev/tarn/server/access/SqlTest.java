package dev.tarn.server.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Type;
import dev.tarn.core.access.FilePolicy;
import dev.tarn.server.TestServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** SQL through the route, in a real worker. The suite in {@code acceptance/sql} has the rest. */
class SqlTest {
  private static final String ROUTE = "POST /api/tarn/v1/sql";
  private static final FilePolicy NO_FILES_FOR_BOB =
      (workspace, object) ->
          Optional.of("A mask hides some.")
              .filter(unused -> workspace.caller().user().equals("bob"));

  private static TestServer admin;
  private static TestServer ana;
  private static TestServer bob;

  @BeforeAll
  static void start(@TempDir Path data) {
    admin = new TestServer(data, Map.of("auth", "true"), NO_FILES_FOR_BOB);
    ana = admin.addUser("ana");
    bob = admin.addUser("bob");
    TableDefinition pay =
        TableDefinition.newBuilder("iceberg")
            .column("id", Type.INT)
            .column("sum", Type.STRING)
            .build();
    TableInfo table = admin.tarn().tables().create(Name.parse("default.main.default.pay"), pay);
    admin.tarn().rows(table).append(List.of(Row.of(1, "little"), Row.of(2, "much")).iterator());
    rows(admin, "CREATE VIEW low AS SELECT id FROM pay WHERE sum = 'little'");
    for (String user : List.of("ana", "bob")) {
      admin.grant(
          user,
          ObjectKind.CATALOG,
          "default.main",
          Privilege.USE_CATALOG,
          Privilege.USE_SCHEMA,
          Privilege.SELECT_VIEW);
    }
    admin.grant("bob", ObjectKind.TABLE, "default.main.default.pay", Privilege.SELECT_TABLE);
  }

  @AfterAll
  static void stop() {
    admin.close();
  }

  @Test
  void theBodyIsTheStatementOrJson() {
    assertThat(
            admin.send(ROUTE, "SELECT id, 1.50 AS d FROM pay ORDER BY id").json().asText().strip())
        .contains("\"type\":\"decimal(3,2)\"")
        .endsWith("[1,\"1.50\"]\n[2,\"1.50\"]\n{\"done\":2}");
    assertThat(
            admin
                .call(ROUTE, "{'statement':'FROM low','schema':'default.main.default'}")
                .json()
                .asText())
        .contains("[1]\n");
  }

  @Test
  void aBadRequestIsToldWhatIsWrong() {
    assertThat(admin.send(ROUTE, " ").text("/message")).contains("Send a statement");
    assertThat(admin.send(ROUTE + "?schema=main", "FROM pay").text("/message"))
        .contains("whole name");
    assertThat(admin.send(ROUTE, "FROM pai").status()).isEqualTo(404);
    assertThat(admin.send(ROUTE, "SELECT summ FROM pay").text("/message")).contains("'sum'");
  }

  @Test
  void anErrorAfterTheFirstRowsIsThrownInTheirPlace() {
    String late = "SELECT if(range < 3000000, range, error('too far')) FROM range(3000001)";

    try (RowReader rows = admin.tarn().sql(late)) {
      assertThat(rows.next()).isEqualTo(Row.of(0L));
      assertThatThrownBy(() -> rows.forEachRemaining(row -> {}))
          .isInstanceOf(InvalidArgumentException.class)
          .hasMessageContaining("Too far");
    }
  }

  @Test
  void anInterruptEndsTheWaitForRows() {
    try (RowReader rows = admin.tarn().sql("FROM range(1000000000000)")) {
      Thread.currentThread().interrupt();

      assertThatThrownBy(() -> rows.forEachRemaining(row -> {}))
          .hasMessageContaining("interrupted");
    } finally {
      Thread.interrupted();
    }
  }

  @Test
  void aViewShowsWhatItsReaderMayNotReadDirectly() {
    assertThat(rows(ana, "FROM low")).containsExactly(Row.of(1));
    assertThatThrownBy(() -> rows(ana, "FROM pay"))
        .isInstanceOf(ForbiddenException.class)
        .hasMessageContaining("SELECT_TABLE");
  }

  @Test
  void withheldFilesAreNotReadForTheCallerEvenBesideAViewThatReadsThem() {
    assertThat(rows(bob, "FROM low")).containsExactly(Row.of(1));
    for (String query : List.of("FROM pay", "FROM low, pay", "SELECT count(*) FROM pay")) {
      assertThatThrownBy(() -> rows(bob, query))
          .isInstanceOf(ForbiddenException.class)
          .hasMessageContaining("A mask hides some.");
    }
  }

  private static List<Row> rows(TestServer caller, String statement) {
    List<Row> all = new ArrayList<>();
    try (RowReader rows = caller.tarn().sql(statement)) {
      rows.forEachRemaining(all::add);
    }
    return all;
  }
}
