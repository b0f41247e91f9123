package dev.tarn.acceptance.sql;

import static dev.tarn.acceptance.sql.Lake.HIDDEN;
import static dev.tarn.acceptance.sql.Lake.SCHEMA;
import static dev.tarn.acceptance.sql.Lake.ref;
import static dev.tarn.acceptance.sql.Lake.rows;
import static dev.tarn.acceptance.sql.Lake.user;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.acceptance.Minio;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.Tarn;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.activity.Event;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.table.TableInfo;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows change on the server, on its disk and in MinIO, with the caller's rights and name. */
class ChangesIT {
  private static Lake lake;
  private static Minio store;
  private static Tarn ana;
  private static Tarn reader;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    lake = new Lake(folder, "");
    store = new Minio(lake.shell, false);
    store.register();
    lake.admin.schemas().create(Name.parse("default.sales.default"), SchemaDefinition.empty());
    ana = lake.addUser("ana", Privilege.CREATE_TABLE, Privilege.CREATE_VIEW);
    reader = lake.addUser("reader");
    lake.table("secret", "delta");
  }

  @AfterAll
  static void stop() {
    store.close();
    lake.close();
  }

  @ParameterizedTest
  @CsvSource({
    "main, delta",
    "main, iceberg",
    "main, paimon",
    "sales, delta",
    "sales, iceberg",
    "sales, paimon"
  })
  void eachKindOfChangeIsTheCallersOwn(String catalog, String format) {
    Name name = Name.of("default", catalog, "default", format);
    String table = name.display();

    for (String change :
        List.of(
            "CREATE TABLE %s PARTITIONED BY (odd) WITH (format = '"
                + format
                + "') AS SELECT range AS id, mod(range, 2) AS odd, 'old' AS word FROM range(3)",
            "INSERT INTO %s VALUES (3, 1, 'new')",
            "UPDATE %s SET word = 'updated' WHERE id = 1",
            "DELETE FROM %s WHERE id = 0",
            "MERGE INTO %s t USING (SELECT 2 AS id) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET word = 'merged'")) {
      assertThat(rows(ana, change.formatted(table))).hasSize(1);
    }

    assertThat(rows(ana, "SELECT word FROM %s ORDER BY id".formatted(table)))
        .containsExactly(Row.of("updated"), Row.of("merged"), Row.of("new"));
    TableInfo changed = lake.admin.tables().load(name);
    assertThat(lake.admin.rows(changed).history().subList(0, 4))
        .extracting(TableRows.Version::user)
        .containsOnly("ana");
    assertThat(lake.admin.activity().changes(0, 1000).events())
        .filteredOn(
            event -> event.object().name().equals(name) && event.action() == Event.Action.COMMIT)
        .extracting(Event::user)
        .contains("ana");
    assertThat(lake.admin.access().owner(new ObjectRef(ObjectKind.TABLE, name)))
        .isEqualTo(user("ana"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta", "iceberg", "paimon"})
  void aReaderChangesNothing(String format) {
    String table = "read_" + format;
    lake.table(table, format);
    lake.grant(user("reader"), ref(ObjectKind.TABLE, table), Privilege.SELECT_TABLE);

    for (String change :
        List.of(
            "INSERT INTO %s VALUES (3, 'new')",
            "UPDATE %s SET word = 'new'", "DELETE FROM %s", "CREATE TABLE copy AS FROM %s")) {
      assertThatThrownBy(() -> rows(reader, change.formatted(table)))
          .isInstanceOf(ForbiddenException.class);
    }

    assertThat(rows(reader, "FROM " + table + " ORDER BY id"))
        .containsExactly(Row.of(1, "open"), Row.of(2, HIDDEN));
  }

  @Test
  void aChangeReadsNoMoreThanAQueryMay() {
    rows(ana, "CREATE TABLE mine AS SELECT 'own' AS word");
    String file = lake.shell.data().resolveSibling("pid").toString();

    for (String change :
        List.of(
            "CREATE TABLE theirs AS FROM secret",
            "INSERT INTO mine SELECT word FROM secret",
            "INSERT INTO mine SELECT content FROM read_text('%s')".formatted(file),
            "UPDATE mine SET word = (SELECT max(word) FROM secret)",
            "UPDATE mine SET word = current_setting('temp_directory')",
            "DELETE FROM mine USING secret WHERE mine.word < secret.word",
            "MERGE INTO mine USING secret ON true WHEN MATCHED THEN DELETE",
            "MERGE INTO mine USING read_text('%s') ON true WHEN MATCHED THEN DELETE"
                .formatted(file))) {
      assertThatThrownBy(() -> rows(ana, change)).as(change).isInstanceOf(ForbiddenException.class);
    }

    assertThat(rows(ana, "FROM mine")).containsExactly(Row.of("own"));
  }

  @Test
  void aViewReadsAStoreForSomeoneWhoGetsNoKeysToIt() {
    lake.table(Name.parse("default.sales.default.guarded"), "iceberg");
    rows(lake.admin, "CREATE VIEW shown AS SELECT word FROM sales.default.guarded WHERE id = 1");
    lake.grant(
        user("ana"), new ObjectRef(ObjectKind.VIEW, SCHEMA.child("shown")), Privilege.SELECT_VIEW);

    rows(ana, "CREATE TABLE kept AS FROM shown");

    assertThat(rows(ana, "FROM kept")).containsExactly(Row.of("open"));
    assertThatThrownBy(() -> rows(ana, "FROM sales.default.guarded"))
        .isInstanceOf(ForbiddenException.class);
  }
}
