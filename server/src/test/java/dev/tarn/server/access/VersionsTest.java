package dev.tarn.server.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.activity.Event;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.rows.AsOf;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.server.TestServer;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who may restore a table, and whom its histories name. */
class VersionsTest {
  private static final Name TABLE = Name.of("default", "main", "default", "t");
  private static final String ROUTE = " /api/tarn/v1/tables/default.main.default.t/";

  private TestServer admin;
  private TestServer writer;
  private TestServer reader;

  @BeforeEach
  void start(@TempDir Path data) {
    admin = new TestServer(data, Map.of("auth", "true"));
    writer = user("ana", Privilege.MODIFY_TABLE);
    reader = user("bo", Privilege.SELECT_TABLE);
  }

  @AfterEach
  void stop() {
    admin.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta", "iceberg", "paimon"})
  void onlyAWriterRestoresAndIsNamedForIt(String format) {
    TableInfo table = create(format);
    long first = writer.tarn().rows(table).append(rows(1)).version();
    admin.tarn().rows(table).overwrite(rows(2));
    String request = "{'version': %s}".formatted(first);

    assertThat(reader.call("POST" + ROUTE + "restore", request).status()).isEqualTo(403);
    assertThatThrownBy(() -> reader.tarn().rows(table).restore(AsOf.version(first)))
        .isInstanceOf(ForbiddenException.class);
    assertThatThrownBy(() -> reader.tarn().commits().report(TABLE, table.id()))
        .isInstanceOf(ForbiddenException.class);
    assertThat(writer.call("POST" + ROUTE + "restore", "{}").status()).isEqualTo(400);
    assertThat(writer.ok("POST" + ROUTE + "restore", request).text("/from")).isEqualTo("" + first);

    assertThat(reader.ok("GET" + ROUTE + "versions").all("user")).startsWith("ana", "admin", "ana");
    assertThat(reader.tarn().activity().history(TABLE, 0, 10).events())
        .extracting(Event::action, Event::user)
        .containsExactly(
            tuple(Event.Action.COMMIT, "ana"),
            tuple(Event.Action.COMMIT, "admin"),
            tuple(Event.Action.COMMIT, "ana"),
            tuple(Event.Action.CREATE, "admin"));
  }

  @Test
  void aWriteIsLoggedThoughItsTableIsRenamedMeanwhile() {
    Name moved = TABLE.parent().child("moved");
    TableRows rows = writer.tarn().rows(create("paimon"));

    rows.append(
        rowsAfter(() -> admin.tarn().tables().alter(TABLE, List.of(Change.rename("moved")))));

    assertThat(admin.tarn().activity().history(moved, 0, 1).events())
        .extracting(Event::action, Event::user)
        .containsExactly(tuple(Event.Action.COMMIT, "ana"));
  }

  @Test
  void aCommitThatCannotBeLoggedStillSucceeds() {
    TableRows rows = writer.tarn().rows(create("delta"));

    assertThat(rows.append(rowsAfter(() -> admin.tarn().tables().drop(TABLE))))
        .isEqualTo(new TableRows.Appended(1, 1));
  }

  private TestServer user(String name, Privilege privilege) {
    TestServer user = admin.addUser(name);
    admin.grant(
        name,
        ObjectKind.CATALOG,
        "default.main",
        Privilege.USE_CATALOG,
        Privilege.USE_SCHEMA,
        privilege);
    return user;
  }

  private TableInfo create(String format) {
    return admin
        .tarn()
        .tables()
        .create(TABLE, TableDefinition.of(format, List.of(Column.of("id", Type.INT))));
  }

  private static Iterator<Row> rows(int id) {
    return List.of(Row.of(id)).iterator();
  }

  private static Iterator<Row> rowsAfter(Runnable meanwhile) {
    return Stream.of(1)
        .map(
            id -> {
              meanwhile.run();
              return Row.of(id);
            })
        .iterator();
  }
}
