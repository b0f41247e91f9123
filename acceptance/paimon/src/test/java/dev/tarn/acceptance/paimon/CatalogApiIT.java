package dev.tarn.acceptance.paimon;

import static dev.tarn.acceptance.paimon.Clients.read;
import static dev.tarn.acceptance.paimon.Clients.row;
import static dev.tarn.acceptance.paimon.Clients.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.acceptance.Outcome;
import dev.tarn.acceptance.SharedServer;
import java.util.List;
import java.util.stream.Stream;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.catalog.PropertyChange;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.FileStoreTableFactory;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The walk through Paimon's Catalog API that its manual gives, with the stock client. */
class CatalogApiIT {
  @RegisterExtension static final SharedServer SERVER = new SharedServer();

  private static final Identifier TABLE = Identifier.create("my_db", "my_table");
  private static final Identifier RENAMED = Identifier.create("my_db", "renamed_table");
  private static final Identifier EXAMPLE = Identifier.create("my_db", "schema_example");
  private static final Schema KEYED =
      Schema.newBuilder()
          .column("f0", DataTypes.STRING().notNull())
          .column("f1", DataTypes.INT())
          .primaryKey("f0")
          .option("bucket", "2")
          .build();

  private Catalog catalog;

  @BeforeEach
  void createDatabase() throws Exception {
    catalog = Clients.catalog(SERVER.server());
    catalog.createDatabase("my_db", false);
  }

  @AfterEach
  void dropDatabase() throws Exception {
    catalog.dropDatabase("my_db", true, true);
    catalog.close();
  }

  @Test
  void databasesAreListedAndAltered() throws Exception {
    catalog.alterDatabase(
        "my_db", List.of(PropertyChange.setProperty("obsolete-property", "x")), false);
    catalog.alterDatabase(
        "my_db",
        List.of(
            PropertyChange.setProperty("owner", "analytics"),
            PropertyChange.removeProperty("obsolete-property")),
        false);

    assertThat(catalog.listDatabases()).containsExactly("default", "my_db");
    assertThat(catalog.getDatabase("my_db").options())
        .containsEntry("owner", "analytics")
        .doesNotContainKey("obsolete-property");
    assertThatThrownBy(() -> catalog.getDatabase("other"))
        .isInstanceOf(Catalog.DatabaseNotExistException.class);
  }

  @Test
  void theIgnoreFlagsCoverOnlyWhatTheyName() throws Exception {
    catalog.createTable(TABLE, KEYED, false);
    catalog.createDatabase("my_db", true);
    catalog.createTable(TABLE, KEYED, true);
    catalog.dropTable(RENAMED, true);
    catalog.renameTable(RENAMED, EXAMPLE, true);
    catalog.alterTable(RENAMED, SchemaChange.setOption("k", "v"), true);
    catalog.dropDatabase("other", true, false);

    assertThat(catalog.listTables("my_db")).containsExactly("my_table");
    assertThatThrownBy(() -> catalog.createDatabase("my_db", false))
        .isInstanceOf(Catalog.DatabaseAlreadyExistException.class);
    assertThatThrownBy(() -> catalog.createTable(TABLE, KEYED, false))
        .isInstanceOf(Catalog.TableAlreadyExistException.class);
    assertThatThrownBy(() -> catalog.dropTable(RENAMED, false))
        .isInstanceOf(Catalog.TableNotExistException.class);
    assertThatThrownBy(() -> catalog.createTable(Identifier.create("other", "t"), KEYED, true))
        .isInstanceOf(Catalog.DatabaseNotExistException.class);
    assertThatThrownBy(() -> catalog.renameTable(TABLE, Identifier.create("other", "t"), true))
        .hasMessageContaining("main.other does not exist");
  }

  @Test
  void rowsSurviveARenameAndGoWithADrop() throws Exception {
    catalog.createTable(TABLE, KEYED, false);
    write(catalog.getTable(TABLE), row("a", 1), row("b", 2));
    catalog.renameTable(TABLE, RENAMED, false);
    write(catalog.getTable(RENAMED), row("b", 3));

    assertThat(read(catalog.getTable(RENAMED))).containsExactlyInAnyOrder("a,1", "b,3");
    assertThatThrownBy(() -> catalog.getTable(TABLE))
        .isInstanceOf(Catalog.TableNotExistException.class);

    catalog.dropTable(RENAMED, false);
    catalog.createTable(RENAMED, KEYED, false);
    assertThat(read(catalog.getTable(RENAMED))).isEmpty();
  }

  @Test
  void elevenChangesGiveOneNewSchemaAndTheOldRowsReadByIt() throws Exception {
    createExample();
    write(catalog.getTable(EXAMPLE), row("1", "north", 7, "first", "gone", row("Oslo")));

    catalog.alterTable(
        EXAMPLE,
        List.of(
            SchemaChange.setOption("snapshot.time-retained", "2h"),
            SchemaChange.removeOption("snapshot.num-retained.max"),
            SchemaChange.addColumn(
                "note",
                DataTypes.STRING(),
                "Optional note",
                SchemaChange.Move.after("note", "description")),
            SchemaChange.renameColumn("description", "description_text"),
            SchemaChange.dropColumn("obsolete"),
            SchemaChange.updateColumnComment(new String[] {"amount"}, "Order amount"),
            SchemaChange.updateColumnComment(new String[] {"details", "city"}, "City name"),
            SchemaChange.updateColumnType("amount", DataTypes.BIGINT()),
            SchemaChange.updateColumnPosition(SchemaChange.Move.first("amount")),
            SchemaChange.updateColumnNullability(new String[] {"amount"}, true),
            SchemaChange.updateColumnNullability(new String[] {"details", "city"}, true)),
        false);

    FileStoreTable table = (FileStoreTable) catalog.getTable(EXAMPLE);
    assertThat(table.schema().id()).isEqualTo(1);
    assertThat(table.rowType().getFields())
        .containsExactly(
            new DataField(2, "amount", DataTypes.BIGINT(), "Order amount"),
            new DataField(0, "id", DataTypes.STRING().notNull()),
            new DataField(1, "region", DataTypes.STRING().notNull()),
            new DataField(3, "description_text", DataTypes.STRING()),
            new DataField(7, "note", DataTypes.STRING(), "Optional note"),
            new DataField(
                5,
                "details",
                DataTypes.ROW(new DataField(6, "city", DataTypes.STRING(), "City name"))));
    assertThat(table.primaryKeys()).containsExactly("id", "region");
    assertThat(table.partitionKeys()).containsExactly("region");
    assertThat(table.options())
        .containsEntry("bucket", "2")
        .containsEntry("snapshot.time-retained", "2h")
        .doesNotContainKey("snapshot.num-retained.max");
    assertThat(read(table)).containsExactly("7,1,north,first,null,(Oslo)");
    assertThat(read(FileStoreTableFactory.create(LocalFileIO.create(), table.location())))
        .as("the folder, without the catalog")
        .isEqualTo(read(table));
  }

  static Stream<Arguments> constraints() {
    return Stream.of(
        Arguments.of(
            SchemaChange.addColumn("more", DataTypes.INT().notNull()), "cannot specify NOT NULL"),
        Arguments.of(
            SchemaChange.updateColumnType("id", DataTypes.INT()), "Cannot update primary key"),
        Arguments.of(
            SchemaChange.updateColumnType("region", DataTypes.INT()),
            "Cannot update partition column"),
        Arguments.of(
            SchemaChange.updateColumnNullability("id", true),
            "Cannot change nullability of primary key"),
        Arguments.of(
            SchemaChange.updateColumnNullability("description", false),
            "alter-column-null-to-not-null.disabled"),
        Arguments.of(
            SchemaChange.updateColumnType("details", DataTypes.INT()), "cannot be converted"));
  }

  @ParameterizedTest
  @MethodSource("constraints")
  void aChangeThatBreaksAConstraintIsRefusedWithAllBeforeIt(SchemaChange change, String message)
      throws Exception {
    createExample();

    assertThatThrownBy(
            () ->
                catalog.alterTable(
                    EXAMPLE, List.of(SchemaChange.setOption("k", "v"), change), true))
        .as("what the client makes of a 400")
        .hasCauseInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
    assertThat(((FileStoreTable) catalog.getTable(EXAMPLE)).schema().id()).isZero();
  }

  @Test
  void aDatabaseWithTablesGoesOnlyWithCascade() throws Exception {
    catalog.createTable(TABLE, KEYED, false);
    assertThatThrownBy(() -> catalog.dropDatabase("my_db", false, false))
        .isInstanceOf(Catalog.DatabaseNotEmptyException.class);

    catalog.dropDatabase("my_db", false, true);
    catalog.createDatabase("my_db", false);
    assertThat(catalog.listTables("my_db")).isEmpty();
  }

  @Test
  void aDatabaseKeepsTheTablesThatPaimonCannotSee() throws Exception {
    assertThat(
            SERVER.shell().run("tarn table create main.my_db.orders --columns 'id INT'").status())
        .isZero();

    assertThatThrownBy(() -> catalog.dropDatabase("my_db", false, false))
        .hasMessageContaining("holds the table 'orders'");
    assertThat(SERVER.shell().run("tarn table delete main.my_db.orders").status()).isZero();
  }

  @Test
  void theCommandLineAndTheClientUpsertIntoOneTable() throws Exception {
    catalog.createTable(TABLE, KEYED, false);
    write(catalog.getTable(TABLE), row("a", 1), row("b", 2));

    Outcome outcome =
        SERVER
            .shell()
            .run("printf 'f0,f1\\nb,20\\nc,30\\n' | tarn table write main.my_db.my_table --from -");

    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(read(catalog.getTable(TABLE))).containsExactlyInAnyOrder("a,1", "b,20", "c,30");
  }

  private void createExample() throws Exception {
    catalog.createTable(
        EXAMPLE,
        Schema.newBuilder()
            .column("id", DataTypes.STRING().notNull())
            .column("region", DataTypes.STRING().notNull())
            .column("amount", DataTypes.INT().notNull())
            .column("description", DataTypes.STRING())
            .column("obsolete", DataTypes.STRING())
            .column(
                "details", DataTypes.ROW(new DataField(0, "city", DataTypes.STRING().notNull())))
            .primaryKey("id", "region")
            .partitionKeys("region")
            .option("bucket", "2")
            .option("snapshot.num-retained.max", "20")
            .build(),
        false);
  }
}
