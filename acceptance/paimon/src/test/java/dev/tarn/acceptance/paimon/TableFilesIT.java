package dev.tarn.acceptance.paimon;

import static dev.tarn.acceptance.paimon.Clients.read;
import static dev.tarn.acceptance.paimon.Clients.row;
import static dev.tarn.acceptance.paimon.Clients.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.acceptance.SharedServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.paimon.Snapshot;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.CatalogFactory;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.options.Options;
import org.apache.paimon.rest.RESTCatalog;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.FileStoreTableFactory;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.sink.TableCommitImpl;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the stock client does to a table's folder through the catalog. */
class TableFilesIT {
  @RegisterExtension static final SharedServer SERVER = new SharedServer();

  private static final Schema NUMBERS = Schema.newBuilder().column("n", DataTypes.INT()).build();

  private static final Schema WORDS =
      Schema.newBuilder().column("word", DataTypes.STRING()).build();

  @TempDir Path folder;
  private RESTCatalog catalog;
  private Identifier name;

  @BeforeEach
  void connect(TestInfo test) {
    catalog = new RESTCatalog(CatalogContext.create(Clients.options(SERVER.server())));
    name = Identifier.create("default", test.getTestMethod().orElseThrow().getName());
  }

  @Test
  void aFolderThatPaimonMadeIsRegisteredAndOutlivesItsName() throws Exception {
    String path;
    try (Catalog files =
        CatalogFactory.createCatalog(
            CatalogContext.create(Options.fromMap(Map.of("warehouse", folder.toString()))))) {
      files.createDatabase("default", true);
      files.createTable(name, NUMBERS, false);
      write(files.getTable(name), row(1));
      path = files.getTable(name).options().get("path");
    }

    catalog.registerTable(name, path);
    write(catalog.getTable(name), row(2));
    catalog.dropTable(name, false);
    catalog.createTable(name, Schema.newBuilder().option("path", path).build(), false);

    assertThat(read(catalog.getTable(name))).containsExactlyInAnyOrder("1", "2");
    assertThat(
            catalog
                .getTable(new Identifier("default", name.getTableName(), null, "snapshots"))
                .rowType()
                .getFieldNames())
        .contains("snapshot_id");
  }

  @Test
  void aSchemaIsRolledBackUnlessASnapshotNeedsALaterOne() throws Exception {
    catalog.createTable(name, NUMBERS, false);
    catalog.alterTable(name, SchemaChange.addColumn("a", DataTypes.INT()), false);
    catalog.rollbackSchema(name, 0);
    assertThat(catalog.getTable(name).rowType().getFieldNames()).containsExactly("n");

    catalog.alterTable(name, SchemaChange.addColumn("b", DataTypes.INT()), false);
    write(catalog.getTable(name), row(1, 2));

    assertThatThrownBy(() -> catalog.rollbackSchema(name, 0))
        .hasMessageContaining("still referenced");
    assertThat(catalog.getTable(name).rowType().getFieldNames()).containsExactly("n", "b");
  }

  @Test
  void aCommitMustRestOnTheLatestSnapshotOfTheSameTable() throws Exception {
    catalog.createTable(name, NUMBERS, false);
    Table table = catalog.getTable(name);
    write(table, row(1));
    write(table, row(2));
    Snapshot second = table.latestSnapshot().orElseThrow();
    catalog.rollbackTo(name, org.apache.paimon.table.Instant.snapshot(1L));
    String base = catalog.loadSnapshot(name).orElseThrow().snapshot().uuid();

    assertThat(catalog.commitSnapshot(name, table.uuid(), "another", second, List.of())).isFalse();
    assertThatThrownBy(
            () ->
                catalog.commitSnapshot(name, UUID.randomUUID().toString(), base, second, List.of()))
        .isInstanceOf(Catalog.TableNotExistException.class);
    assertThat(catalog.commitSnapshot(name, table.uuid(), base, second, List.of())).isTrue();
    assertThat(catalog.commitSnapshot(name, table.uuid(), base, second, List.of()))
        .as("sent again")
        .isTrue();
    assertThat(catalog.loadSnapshot(name).orElseThrow().recordCount()).isEqualTo(2);
  }

  @Test
  void aFormatTablesPartitionsAreRegisteredAllOrNone() throws Exception {
    catalog.createTable(
        name,
        Schema.newBuilder()
            .column("n", DataTypes.INT())
            .column("day", DataTypes.STRING())
            .partitionKeys("day")
            .option("type", "format-table")
            .option("file.format", "csv")
            .option("metastore.partitioned-table", "true")
            .build(),
        false);
    Map<String, String> monday = Map.of("day", "mon");
    catalog.createPartitions(name, List.of(monday));

    assertThatThrownBy(
            () ->
                catalog.createPartitions(
                    name, List.of(Map.of("day", "tue"), monday), false, null, false, null))
        .hasMessageContaining("already exist");
    assertThat(catalog.listPartitions(name))
        .extracting(partition -> partition.spec())
        .containsExactly(monday);
  }

  @Test
  void aReplaceThatIsRefusedLeavesTheRows() throws Exception {
    catalog.createTable(name, NUMBERS, false);
    write(catalog.getTable(name), row(1));
    Schema invalid =
        Schema.newBuilder()
            .column("z", DataTypes.INT())
            .option("scan.fallback-branch", "absent")
            .build();

    assertThatThrownBy(() -> catalog.replaceTable(name, invalid, false))
        .hasMessageContaining("absent");

    assertThat(read(catalog.getTable(name))).containsExactly("1");
  }

  @Test
  void aReplaceThatIsCutShortIsWholeOrUndoneAtTheNextLoad() throws Exception {
    catalog.createTable(name, NUMBERS, false);
    FileStoreTable table = (FileStoreTable) catalog.getTable(name);
    write(table, row(1));
    Path location = Path.of(table.location().toUri().getPath());
    FileStoreTable files = FileStoreTableFactory.create(LocalFileIO.create(), table.location());

    Files.writeString(
        location.resolve("schema/replacement"),
        "{\"user\": \"replace-1\", \"base\": 1, \"schema\": %s}"
            .formatted(TableSchema.create(1, WORDS)));
    assertThat(read(catalog.getTable(name))).as("before the empty snapshot").containsExactly("1");

    try (TableCommitImpl commit = files.newCommit("replace-1")) {
      commit.truncateTable();
    }
    write(files, row(2));
    Table replaced = catalog.getTable(name);
    assertThat(replaced.rowType().getFieldNames()).containsExactly("word");
    assertThat(read(replaced)).isEmpty();
    assertThat(location.resolve("schema/replacement")).doesNotExist();
  }

  @Test
  void rowsForATableThatWasReplacedMeanwhileAreRefused() throws Exception {
    catalog.createTable(name, NUMBERS, false);
    Table old = catalog.getTable(name).copy(Map.of("commit.max-retries", "0"));
    catalog.alterTable(name, SchemaChange.renameColumn("n", "number"), false);
    write(old, row(1));
    catalog.replaceTable(name, WORDS, false);
    write(catalog.getTable(name), row("one"));

    assertThatThrownBy(() -> write(old, row(2))).hasStackTraceContaining("was replaced");

    assertThat(read(catalog.getTable(name))).containsExactly("one");
  }

  @Test
  void anUpsertThatAnEarlierCommitWouldHideIsRefused() throws Exception {
    Table table = keyed(Map.of());

    assertThatThrownBy(() -> overtaken(table, row(2, 20), row(1, 10), row(2, 10)))
        .hasStackTraceContaining("Another writer committed to the same keys");
    overtaken(table, row(4, 20), row(3, 10), row(5, 10));

    assertThat(read(table)).containsExactly("1,10", "2,10", "3,10", "4,20", "5,10");
  }

  @ParameterizedTest
  @CsvSource({"sequence.field,n,20", "merge-engine,aggregation,30"})
  void writersShareKeysWhereTheOrderOfCommitsDoesNotMatter(String option, String value, int result)
      throws Exception {
    name = Identifier.create("default", value);
    Table table =
        keyed(
            value.equals("n")
                ? Map.of(option, value)
                : Map.of(option, value, "fields.n.aggregate-function", "sum"));

    overtaken(table, row(2, 20), row(1, 10), row(2, 10));

    assertThat(read(table)).containsExactly("1,10", "2," + result);
  }

  @Test
  void aNestedFieldIsNotNarrowed() throws Exception {
    catalog.createTable(
        name,
        Schema.newBuilder()
            .column("s", DataTypes.ROW(DataTypes.FIELD(1, "n", DataTypes.BIGINT())))
            .build(),
        false);

    assertThatThrownBy(
            () ->
                catalog.alterTable(
                    name,
                    SchemaChange.updateColumnType(new String[] {"s", "n"}, DataTypes.INT(), true),
                    false))
        .hasMessageContaining("column 's.n'");
  }

  @Test
  void aFormatTablesColumnsStayInPlaceOnceItHasFiles() throws Exception {
    catalog.createTable(
        name,
        Schema.newBuilder()
            .column("a", DataTypes.INT())
            .column("b", DataTypes.INT())
            .column("c", DataTypes.INT())
            .option("type", "format-table")
            .option("file.format", "csv")
            .option("path", folder.toString())
            .build(),
        false);
    catalog.alterTable(name, SchemaChange.dropColumn("c"), false);
    Files.writeString(folder.resolve("rows.csv"), "1,2\n");

    assertThatThrownBy(() -> catalog.alterTable(name, SchemaChange.dropColumn("a"), false))
        .hasMessageContaining("column 'a' is read by its position");
  }

  private Table keyed(Map<String, String> options) throws Exception {
    catalog.createTable(
        name,
        Schema.newBuilder()
            .column("id", DataTypes.INT())
            .column("n", DataTypes.INT())
            .primaryKey("id")
            .option("bucket", "1")
            .options(options)
            .build(),
        false);
    return catalog.getTable(name).copy(Map.of("commit.max-retries", "0"));
  }

  /** Commits a row whose writer began before the others were committed. */
  private static void overtaken(Table table, Object[] last, Object[]... others) throws Exception {
    BatchWriteBuilder builder = table.newBatchWriteBuilder();
    try (BatchTableWrite write = builder.newWrite();
        BatchTableCommit commit = builder.newCommit()) {
      write.write(GenericRow.of(last));
      Clients.write(table, others);
      commit.commit(write.prepareCommit());
    }
  }
}
