package dev.tarn.acceptance.s3;

import static dev.tarn.acceptance.s3.TableContract.A1;
import static dev.tarn.acceptance.s3.TableContract.A2;
import static dev.tarn.acceptance.s3.TableContract.B3;
import static dev.tarn.acceptance.s3.TableContract.B4;
import static dev.tarn.acceptance.s3.TableContract.ID;
import static dev.tarn.acceptance.s3.TableContract.N;
import static dev.tarn.acceptance.s3.TableContract.PART;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.acceptance.Server;
import dev.tarn.acceptance.SharedServer;
import dev.tarn.acceptance.Shell;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.type.Column;
import dev.tarn.engine.SqlSession;
import dev.tarn.engine.ddl.ColumnParser;
import dev.tarn.engine.duckdb.Limits;
import dev.tarn.engine.sql.Scope;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.TableFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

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
        .extracting(
            version ->
                version.operation() + " " + version.rowsAdded() + " " + version.rowsRemoved())
        .startsWith("DELETE 0 2", "UPDATE 1 1");
  }

  @Test
  void aChangeNeedsTheRightToModifyAndWorksInASealedDuckDb(@TempDir Path home) {
    Shell shell = new Shell(home);
    try (Server guarded = shell.serve("exec tarn serve --auth")) {
      shell
          .export("TARN_SERVER", guarded.url())
          .export("TARN_TOKEN", guarded.signInAsAdministrator());
      String token =
          shell
              .run(
                  """
                  set -e
                  grant() { tarn permission create --principal ann --securable_type "$1" --name "$2" --privilege "$3"; }
                  {
                    tarn sql "CREATE TABLE hers AS FROM range(3) r(id); CREATE TABLE shown AS FROM hers; CREATE TABLE hidden AS FROM hers"
                    tarn user create ann
                    grant catalog main "USE CATALOG,USE SCHEMA"
                    grant table main.default.hers SELECT,MODIFY
                    grant table main.default.shown SELECT
                  } >&2
                  tarn token create --user ann
                  """)
              .lines()
              .get(0);
      try (Tarn ann = Tarn.connect(guarded.url(), token)) {
        Scope scope = Scope.confined(ann, Lake.SCHEMA, Scope.ViewOwners.NONE);
        SqlSession session = new SqlSession(scope, new Limits(null, 1, null, true), remark -> {});

        for (String change :
            List.of(
                "INSERT INTO shown VALUES (9)",
                "UPDATE shown SET id = 9",
                "DELETE FROM shown WHERE false",
                "TRUNCATE shown",
                "MERGE INTO shown USING hers USING (id) WHEN MATCHED THEN DELETE",
                "INSERT INTO hers FROM hidden",
                "DELETE FROM hidden",
                "CREATE TABLE more AS FROM hers")) {
          assertThatThrownBy(() -> session.run(change), "%s", change)
              .isInstanceOfAny(ForbiddenException.class, NotFoundException.class);
        }
        session.run("UPDATE hers SET id = 9 WHERE id IN (SELECT max(id) FROM shown)").close();

        assertThat(TestTable.drain(session.run("FROM hers UNION ALL FROM shown").rows()))
            .map(row -> row.get(0))
            .containsExactlyInAnyOrder(0L, 1L, 9L, 0L, 1L, 2L);
        assertThat(ann.rows(ann.tables().load(Lake.SCHEMA.child("hers"))).history().get(0).user())
            .isEqualTo("ann");
      }
    }
  }

  @Test
  void aFileThatOnlyPaimonCanReadIsRewrittenAlone(@TempDir Path scratch) throws IOException {
    TableKind kind = TableKind.PAIMON;
    TestTable table =
        kind.create(
            server(), tarn, kind.define(List.of(ID, PART, N)).option("file.format", "avro"));
    table.append(A1, A2);
    List<TableFile> untouched = table.latest().files(Filter.ALL);
    table.append(B3, B4);

    table.sql("DELETE FROM $t WHERE id * id = 9");

    assertThat(table.latest().files(Filter.ALL))
        .map(TableFile::location)
        .contains(untouched.get(0).location());
    assertThat(table.library().open(scratch).rows()).containsExactlyInAnyOrder(A1, A2, B4);
  }

  /** DuckDB reads the ids, and Tarn the whole rows, since DuckDB lacks the type of one column. */
  @Test
  void bothReadersNumberTheRowsOfAFileAlike(@TempDir Path scratch) throws IOException {
    TableKind kind = TableKind.ICEBERG;
    Column code = Column.of("code", ColumnParser.parseType("FIXED(1)"));
    TestTable table = kind.create(server(), tarn, kind.define(List.of(ID, code)));
    table.sql("INSERT INTO $t VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd')");
    table.library().deleteRow(table.latest().files(Filter.ALL).get(0), 0, scratch);

    table.sql("DELETE FROM $t WHERE id = 3");

    assertThat(table.read())
        .map(row -> row.get(0) + "" + (char) ((byte[]) row.get(1))[0])
        .containsExactlyInAnyOrder("2b", "4d");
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
