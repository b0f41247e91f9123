package dev.tarn.acceptance.providers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Change;
import dev.tarn.api.ColumnChange;
import dev.tarn.api.Name;
import dev.tarn.api.Page;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.TableChange;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotEmptyException;
import dev.tarn.api.error.SourceException;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Type;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What holds for both SQL databases, besides what holds for every provider. */
abstract class SqlContract extends ProviderContract {
  static final Column ID = Column.of("id", Type.INT).notNull();

  abstract SqlService server();

  /** Runs statements in which {@code $} stands for the test's schema. */
  final List<String> sql(String... statements) {
    return server()
        .sql(
            Stream.of(statements)
                .map(sql -> sql.replace("$", schema.last()))
                .toArray(String[]::new));
  }

  @Test
  void defaultsAndAutoIncrementFillNewRows() {
    Type text = new Type.Sized(Type.Kind.VARCHAR, 30);
    List<Column> columns =
        List.of(
            ID.withAutoIncrement(true),
            Column.of("qty", Type.INT).withDefaultValue(new Expression.Literal(Type.INT, "-3")),
            Column.of("note", text).withDefaultValue(new Expression.Literal(text, "it's \\ here")),
            Column.of("paid", Type.BOOLEAN)
                .withDefaultValue(new Expression.Literal(Type.BOOLEAN, "true")),
            Column.of("at", new Type.Temporal(Type.Kind.TIMESTAMP_NTZ, 0))
                .withDefaultValue(Expression.call("current_timestamp")),
            Column.of("other", Type.INT));
    Layout keyed =
        new Layout(
            List.of(),
            List.of(),
            Layout.Distribution.NONE,
            List.of(key(Layout.Index.Kind.PRIMARY_KEY, null, "id")));
    TableInfo orders =
        tarn.tables()
            .create(schema.child("orders"), table().withColumns(columns).withLayout(keyed));

    assertThat(orders.columns()).isEqualTo(columns);
    assertThat(
            sql(
                "INSERT INTO $.orders (other) VALUES (0)",
                "SELECT concat(id, ' ', qty, ' ', note) FROM $.orders WHERE paid AND at IS NOT NULL"))
        .containsExactly("1 -3 it's \\ here");

    tarn.tables()
        .alter(
            orders.name(),
            List.of(
                new ColumnChange.UpdateColumnDefault(
                    List.of("qty"), new Expression.Unparsed("2 + 3")),
                new ColumnChange.UpdateColumnDefault(List.of("note"), null)));
    assertThat(
            sql(
                "INSERT INTO $.orders (other) VALUES (1)",
                "SELECT qty FROM $.orders WHERE note IS NULL"))
        .containsExactly("5");
  }

  @Test
  void aNewAutoIncrementContinuesAfterTheRowsThatAreThere() {
    sql("CREATE TABLE $.orders (id int PRIMARY KEY, n int)", "INSERT INTO $.orders VALUES (7, 0)");
    Name orders = schema.child("orders");
    tarn.tables()
        .alter(orders, List.of(new ColumnChange.UpdateColumnAutoIncrement(List.of("id"), true)));
    assertThat(sql("INSERT INTO $.orders (n) VALUES (1)", "SELECT max(id) FROM $.orders"))
        .containsExactly("8");

    assertThat(
            tarn.tables()
                .alter(
                    orders,
                    List.of(new ColumnChange.UpdateColumnAutoIncrement(List.of("id"), false)))
                .columns()
                .get(0)
                .autoIncrement())
        .isFalse();
  }

  @Test
  void keysAreAddedEnforcedAndDropped() {
    sql("CREATE TABLE $.orders (id int, code int)", "CREATE UNIQUE INDEX theirs ON $.orders (id)");
    Name orders = schema.child("orders");
    TableInfo keyed =
        tarn.tables()
            .alter(
                orders,
                List.of(
                    new TableChange.AddIndex(key(Layout.Index.Kind.UNIQUE_KEY, "by code", "code")),
                    new ColumnChange.RenameColumn(List.of("code"), "sku"),
                    new TableChange.DropIndex("theirs", false)));

    assertThat(keyed.layout().indexes())
        .containsExactly(key(Layout.Index.Kind.UNIQUE_KEY, "by code", "sku"));
    sql("INSERT INTO $.orders VALUES (1, 1), (1, 2)");
    assertThatThrownBy(() -> sql("INSERT INTO $.orders VALUES (2, 2)"))
        .hasCauseInstanceOf(SQLException.class);
    assertRefused(
        () ->
            tarn.tables()
                .alter(
                    orders,
                    List.of(
                        new TableChange.AddIndex(key(Layout.Index.Kind.PRIMARY_KEY, null, "id")))));
    assertRefused(
        () -> tarn.tables().alter(orders, List.of(new TableChange.DropIndex("absent", false))));
    assertThat(
            tarn.tables()
                .alter(orders, List.of(new TableChange.DropIndex("absent", true)))
                .layout())
        .isEqualTo(keyed.layout());
  }

  @Test
  void namesAreAlwaysQuoted() {
    String awkward = "a\"b`c'; -- d?";
    Name inside =
        tarn.schemas().create(catalog.child("Sales " + awkward), SchemaDefinition.empty()).name();
    Name table =
        tarn.tables()
            .create(inside.child("q1.2030 " + awkward), table(Column.of(awkward, Type.INT)))
            .name();
    TableInfo altered =
        tarn.tables()
            .alter(table, List.of(new ColumnChange.RenameColumn(List.of(awkward), "select")));

    assertThat(altered.columns()).map(Column::name).containsExactly("select");
    assertThat(Page.<String>all(page -> tarn.tables().names(inside, page)))
        .containsExactly(table.last());
    assertThat(
            sql(
                "SELECT table_name FROM information_schema.tables WHERE table_schema LIKE 'Sales%'"))
        .containsExactly(table.last());
  }

  @Test
  void aTypeOrADefaultCannotReachBeyondItsColumn() throws Exception {
    for (String text :
        List.of("int, extra int", "int); DROP SCHEMA x; --", "int REFERENCES other")) {
      assertThatThrownBy(
              () -> create("orders", Column.of("c", new Type.Opaque(Type.Kind.EXTERNAL, text))))
          .isInstanceOf(InvalidArgumentException.class)
          .hasMessageContaining("cannot hold the column 'c'");
    }
    for (String text : List.of("1), extra int DEFAULT (2", "1; SELECT 1", "1 -- ", "'\\')")) {
      assertThatThrownBy(() -> create("orders", ID.withDefaultValue(new Expression.Unparsed(text))))
          .isInstanceOf(InvalidArgumentException.class)
          .hasMessageContaining("default of the column 'id'");
    }
    assertThat(peer.members(schema.last())).isEmpty();
  }

  @Test
  void aWrongPasswordIsTheSourcesFailureAndIsNotShown() {
    assertThatThrownBy(
            () ->
                tarn.catalogs()
                    .test(
                        Name.of(Tarn.DEFAULT_METALAKE, "trial"),
                        Definitions.with(definition, "jdbc-password", "guess-1234")))
        .isInstanceOf(SourceException.class)
        .hasMessageContaining("trial")
        .hasMessageNotContaining("guess-1234");
  }

  @Test
  void aChangeOfTypeIsRefusedIfItWouldChangeAValue() {
    sql(
        "CREATE TABLE $.orders (price decimal(10,2), ratio double precision, big bigint, note varchar(9), at %s(3), whole decimal(10,2))"
            .formatted(dialect().equals("mysql") ? "datetime" : "timestamp"),
        "INSERT INTO $.orders VALUES (19.99, 0.1, 9007199254740993, 'ab  ', '2030-01-01 10:00:00.5', 20), (NULL, NULL, NULL, NULL, NULL, NULL)");
    String rows = "SELECT concat(price, ratio, big, note, at) FROM $.orders";
    List<String> before = sql(rows);
    Name orders = schema.child("orders");

    for (Map.Entry<String, Type> retype :
        List.of(
            Map.entry("price", Type.INT),
            Map.entry("price", Type.decimal(10, 1)),
            Map.entry("ratio", Type.FLOAT),
            Map.entry("big", Type.DOUBLE),
            Map.entry("big", Type.INT),
            Map.entry("note", Type.varchar(2)),
            Map.entry("at", Type.timestampNtz(0)),
            Map.entry("at", Type.DATE),
            Map.entry("at", Type.timestamp(3)))) {
      List<TableChange> changes =
          List.of(
              new ColumnChange.RenameColumn(List.of(retype.getKey()), "renamed"),
              new ColumnChange.UpdateColumnType(List.of("renamed"), retype.getValue()));
      assertThatThrownBy(() -> tarn.tables().alter(orders, changes), "%s", retype)
          .isInstanceOf(InvalidArgumentException.class)
          .hasMessageContaining("would not stay the same");
    }
    tarn.tables()
        .alter(
            orders,
            List.of(
                new ColumnChange.UpdateColumnType(List.of("whole"), Type.INT),
                new ColumnChange.UpdateColumnType(List.of("note"), Type.varchar(4)),
                Change.rename("sales")));

    assertThat(sql(rows.replace("orders", "sales"))).isEqualTo(before);
    assertThat(sql("SELECT max(whole) FROM $.sales")).containsExactly("20");
  }

  @Test
  void aSchemaIsNotDroppedFromUnderAnothersViewsAndKeys() throws Exception {
    sql(
        "CREATE TABLE $.staff (id int PRIMARY KEY)",
        "CREATE TABLE $.own (id int, FOREIGN KEY (id) REFERENCES $.staff (id))",
        "CREATE VIEW $.ours AS SELECT id FROM $.staff",
        "CREATE SCHEMA $_other",
        "CREATE VIEW $_other.everyone AS SELECT id FROM $.staff",
        "CREATE TABLE $_other.pay (id int, CONSTRAINT paid FOREIGN KEY (id) REFERENCES $.staff (id))");

    assertThatThrownBy(() -> tarn.schemas().drop(schema, true))
        .isInstanceOf(NotEmptyException.class)
        .hasMessageContainingAll("view %s_other.everyone".formatted(schema.last()), "paid on")
        .hasMessageNotContainingAny("ours", ".own");

    assertThat(peer.members(schema.last())).hasSize(3);
    tarn.schemas().drop(catalog.child(schema.last() + "_other"), true);
    tarn.schemas().drop(schema, true);
    assertThat(peer.schemas()).doesNotContain(schema.last());
  }
}
