package dev.tarn.acceptance.providers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.Change;
import dev.tarn.api.ColumnChange;
import dev.tarn.api.Name;
import dev.tarn.api.TableChange;
import dev.tarn.api.error.NotEmptyException;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Position;
import dev.tarn.api.type.Type;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MySqlIT extends SqlContract {
  @Override
  SqlService server() {
    return SharedServers.MYSQL;
  }

  @Override
  CatalogDefinition define() {
    return Definitions.mysql();
  }

  @Override
  Peer connect() {
    return new JdbcPeer(server(), false);
  }

  @Override
  Set<Feature> features() {
    return EnumSet.of(
        Feature.SCHEMAS,
        Feature.TABLES,
        Feature.REQUIRED_COLUMNS,
        Feature.COLUMN_POSITIONS,
        Feature.PRIMARY_KEYS,
        Feature.LOADING_VIEWS);
  }

  @Override
  boolean tellsNamesakesApart() {
    return false;
  }

  @Override
  Map<Type, String> types() {
    return Map.of(
        Type.LONG,
        "BIGINT",
        new Type.Simple(Type.Kind.UNSIGNED_LONG),
        "BIGINT UNSIGNED",
        Type.BOOLEAN,
        "BIT",
        Type.STRING,
        "TEXT",
        Type.TIMESTAMP,
        "TIMESTAMP",
        new Type.Temporal(Type.Kind.TIMESTAMP_NTZ, 3),
        "DATETIME",
        Type.decimal(10, 2),
        "DECIMAL",
        new Type.Sized(Type.Kind.FIXED, 4),
        "BINARY",
        Type.BINARY,
        "BLOB",
        new Type.Opaque(Type.Kind.EXTERNAL, "enum('a b','c,d')"),
        "ENUM");
  }

  @Override
  String dialect() {
    return "mysql";
  }

  @Test
  void aDefaultIsAFunctionOrStaysText() {
    sql(
        "CREATE TABLE $.events (at datetime(6) DEFAULT CURRENT_TIMESTAMP(6), n int DEFAULT (1 + 2), s varchar(9) DEFAULT 'NULL', t text DEFAULT ('x'))");

    assertThat(tarn.tables().load(schema.child("events")).columns())
        .map(Column::defaultValue)
        .containsExactly(
            Expression.call("current_timestamp", new Expression.Literal(Type.INT, "6")),
            new Expression.Unparsed("1 + 2"),
            new Expression.Literal(new Type.Sized(Type.Kind.VARCHAR, 9), "NULL"),
            new Expression.Literal(Type.STRING, "x"));
  }

  @Test
  void aChangedColumnKeepsWhatTarnHasNoWordFor() {
    sql(
        """
        CREATE TABLE $.events (at timestamp(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3),
          code varchar(9) COLLATE latin1_bin, n mediumint unsigned, twice int AS (n * 2) STORED, doc json)
        """);
    String facts =
        """
        SELECT concat_ws(' ', column_type, collation_name, is_nullable, column_default, extra) FROM information_schema.columns
        WHERE table_schema = '$' ORDER BY ordinal_position
        """;
    List<String> before = sql(facts);
    List<TableChange> changes = new ArrayList<>();
    Stream.of("at", "code", "n", "twice", "doc")
        .forEach(
            name ->
                changes.add(new ColumnChange.UpdateColumnComment(List.of(name), "Line\nbreak")));
    changes.add(new ColumnChange.RenameColumn(List.of("doc"), "body"));

    assertThat(tarn.tables().alter(schema.child("events"), changes).columns())
        .map(Column::comment)
        .containsOnly("Line\nbreak");
    assertThat(sql(facts)).isEqualTo(before);
    assertThatThrownBy(() -> sql("INSERT INTO $.events (body) VALUES ('not json')"))
        .hasCauseInstanceOf(SQLException.class);
  }

  @Test
  void changesThatBuildOnEachOtherKeepTheRows() throws Exception {
    sql("CREATE TABLE $.orders (a int, b int, c int)", "INSERT INTO $.orders VALUES (1, 2, 3)");
    tarn.tables()
        .alter(
            schema.child("orders"),
            List.of(
                new ColumnChange.RenameColumn(List.of("a"), "spare"),
                new ColumnChange.RenameColumn(List.of("b"), "a"),
                new ColumnChange.RenameColumn(List.of("spare"), "b"),
                new ColumnChange.DropColumn(List.of("c"), false),
                new ColumnChange.AddColumn(List.of(), Column.of("c", Type.INT), Position.FIRST),
                new ColumnChange.MoveColumn(List.of("b"), Position.LAST)));

    assertThat(seen("orders").names()).containsExactly("c", "a", "b");
    assertThat(sql("SELECT concat(a, b) FROM $.orders WHERE c IS NULL")).containsExactly("21");
  }

  @Test
  void theEngineIsAProperty() {
    tarn.tables()
        .create(schema.child("orders"), table(ID).withProperties(Map.of("engine", "MyISAM")));

    assertThat(sql("SELECT engine FROM information_schema.tables WHERE table_schema = '$'"))
        .containsExactly("MyISAM");
    assertRefused(
        () ->
            tarn.tables().alter(schema.child("orders"), List.of(Change.setProperty("team", "eu"))));
  }

  @Test
  void aSchemaWithOnlyAProcedureIsNotEmpty() throws Exception {
    sql("CREATE PROCEDURE $.one() SELECT 1");

    assertThatThrownBy(() -> tarn.schemas().drop(schema, false))
        .isInstanceOf(NotEmptyException.class);
    assertThat(peer.schemas()).contains(schema.last());
  }

  @Test
  void noChangeFillsInNullsRenumbersAZeroOrLosesTheRows() {
    sql(
        "CREATE TABLE $.orders (id int NOT NULL UNIQUE, n int UNIQUE, at timestamp NULL)",
        "INSERT INTO $.orders VALUES (0, NULL, NULL)");
    Name orders = schema.child("orders");

    for (TableChange change :
        List.of(
            new ColumnChange.UpdateColumnAutoIncrement(List.of("n"), true),
            new ColumnChange.UpdateColumnNullability(List.of("at"), false),
            Change.setProperty("engine", "MEMORY"))) {
      assertRefused(() -> tarn.tables().alter(orders, List.of(change)));
    }
    tarn.tables()
        .alter(orders, List.of(new ColumnChange.UpdateColumnAutoIncrement(List.of("id"), true)));

    assertThat(sql("SELECT id FROM $.orders WHERE n IS NULL AND at IS NULL")).containsExactly("0");
  }
}
