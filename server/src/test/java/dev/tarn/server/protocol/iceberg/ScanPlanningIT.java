package dev.tarn.server.protocol.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Tarn;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.rows.Row;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.iceberg.IcebergFileIO;
import dev.tarn.server.TestServer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.StreamSupport;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Iceberg's own client must get from the server the files that it finds by itself. */
class ScanPlanningIT {
  private static final Schema SCHEMA =
      new Schema(
          Types.NestedField.optional(1, "id", Types.LongType.get()),
          Types.NestedField.optional(2, "day", Types.DateType.get()));
  private static final String TABLES = "/iceberg/v1/main/namespaces/default/tables/";

  @TempDir static Path data;
  private static TestServer server;
  private static RESTCatalog catalog;

  @BeforeAll
  static void start() {
    server = new TestServer(data, Map.of("auth", "true"));
    catalog = new RESTCatalog();
    catalog.initialize(
        "tarn",
        Map.of(
            "uri",
            server.url() + "/iceberg",
            "token",
            server.token(),
            "io-impl",
            IcebergFileIO.class.getName()));
  }

  @AfterAll
  static void stop() throws IOException {
    catalog.close();
    server.close();
  }

  @Test
  void pagesGiveEachFileOnceWithItsDeletes() {
    Table table = create("paged");
    append(table, 0, 3);
    append(table, 3, 2_200);
    append(table, 2_200, 2_205);
    table
        .newRowDelta()
        .addDeletes(
            FileMetadata.deleteFileBuilder(table.spec())
                .ofPositionDeletes()
                .withPath("/deletes.parquet")
                .withFileSizeInBytes(1)
                .withRecordCount(1)
                .withPartitionPath("day=2030-01-02")
                .build())
        .commit();

    assertThat(table.newScan().getClass().getSimpleName()).isEqualTo("RESTTableScan");
    assertThat(server.ok("POST " + TABLES + "paged/plan", "{}").json().get("plan-tasks"))
        .hasSize(1);
    assertThat(same(table, scan -> scan)).hasSize(2_205);
    assertThat(same(table, scan -> scan.filter(Expressions.equal("day", "2030-01-02"))))
        .hasSize(735);
    assertThat(
            same(
                table,
                scan ->
                    scan.caseSensitive(false)
                        .filter(Expressions.in("ID", 1L, 2_204L))
                        .includeColumnStats(List.of("id"))))
        .hasSize(2);
    assertThat(
            table
                .newScan()
                .filter(Expressions.equal("id", 1L))
                .planFiles()
                .iterator()
                .next()
                .residual()
                .op())
        .isEqualTo(Expression.Operation.EQ);
  }

  @Test
  void aSnapshotHasItsOwnColumnsAndABranchTheTables() {
    Table table = create("evolved");
    assertThat(same(table, scan -> scan)).isEmpty();
    long first = append(table, 0, 3);
    table.manageSnapshots().createBranch("old").commit();
    table.updateSchema().renameColumn("id", "key").renameColumn("day", "at").commit();
    append(table, 3, 6);

    assertThat(same(table, scan -> scan.useSnapshot(first).filter(Expressions.equal("id", 1L))))
        .hasSize(1);
    assertThat(
            same(
                table,
                scan -> scan.useSnapshot(first).filter(Expressions.equal("day", "2030-01-02"))))
        .hasSize(1);
    assertThat(same(table, scan -> scan.useRef("old").filter(Expressions.greaterThan("key", 0L))))
        .hasSize(2);
  }

  @Test
  void anIncrementalScanHasWhatAppendsAddedAfterItsStart() {
    Table table = create("growing");
    table.updateProperties().set("commit.manifest.min-count-to-merge", "1").commit();
    long first = append(table, 0, 1);
    append(table, 1, 2);
    table.newDelete().deleteFile("/1.parquet").commit();
    long last = append(table, 2, 3);
    String range = "{'start-snapshot-id':%s,'end-snapshot-id':%s}";

    assertThat(
            server
                .ok("POST " + TABLES + "growing/plan", range.formatted(first, last))
                .all("file-path"))
        .containsExactlyInAnyOrder("/1.parquet", "/2.parquet");
    assertThat(
            server.call("POST " + TABLES + "growing/plan", range.formatted(last, first)).status())
        .isEqualTo(400);
  }

  @Test
  void aPlanLastsAsLongAsItsSnapshot() {
    Table table = create("kept");
    long first = append(table, 0, 3);
    String plan =
        TABLES
            + "kept/plan/"
            + server
                .ok(
                    "POST " + TABLES + "kept/plan",
                    "{'filter':{'type':'lt','left':{'type':'literal','value':1},'right':{'type':'reference','id':1}}}")
                .text("/plan-id");
    append(table, 3, 4);

    assertThat(server.ok("GET " + plan).all("file-path")).containsExactly("/2.parquet");
    server.ok("DELETE " + plan);
    table.expireSnapshots().expireSnapshotId(first).cleanExpiredFiles(false).commit();
    assertThat(server.call("GET " + plan).text("/error/type")).isEqualTo("NoSuchPlanIdException");
    assertThat(
            server.call("POST " + TABLES + "kept/tasks", "{'plan-task':'?'}").text("/error/type"))
        .isEqualTo("NoSuchPlanTaskException");
    for (String bad :
        List.of(
            "[]",
            "{'select':['no']}",
            "{'snapshot-id':1}",
            "{'start-snapshot-id':1}",
            "{'filter':{'type':'eq','term':'id','value':'x'}}")) {
      assertThat(server.call("POST " + TABLES + "kept/plan", bad).status()).as(bad).isEqualTo(400);
    }
  }

  @Test
  void aMirrorIsPlannedButNotAnotherTablesManifests() {
    Tarn tarn = server.tarn();
    tarn.rows(
            tarn.tables()
                .create(
                    Name.parse("default.main.default.delta"),
                    TableDefinition.of("delta", List.of(Column.of("id", Type.LONG)))))
        .append(List.of(Row.of(1L)).iterator());
    Table secret = create("secret");
    append(secret, 0, 1);
    create("thief");
    server.ok(
        "POST " + TABLES + "thief",
        "{'requirements':[],'updates':[{'action':'add-snapshot','snapshot':%s}]}"
            .formatted(SnapshotParser.toJson(secret.currentSnapshot())));
    TestServer reader = server.addUser("reader");
    server.grant(
        "reader", ObjectKind.CATALOG, "default.main", Privilege.USE_CATALOG, Privilege.USE_SCHEMA);
    server.grant("reader", ObjectKind.TABLE, "default.main.default.delta", Privilege.SELECT_TABLE);
    server.grant("reader", ObjectKind.TABLE, "default.main.default.thief", Privilege.SELECT_TABLE);

    assertThat(reader.ok("POST " + TABLES + "delta/plan", "{}").all("record-count"))
        .containsExactly("1");
    assertThat(
            reader
                .call(
                    "POST " + TABLES + "thief/plan",
                    "{'snapshot-id':%s}".formatted(secret.currentSnapshot().snapshotId()))
                .text("/error/message"))
        .contains("outside its own folder");
  }

  @Test
  void pyIcebergGetsNoBinaryPartitionToMisread() {
    Schema schema = new Schema(Types.NestedField.optional(1, "key", Types.BinaryType.get()));
    Table table =
        catalog.createTable(
            TableIdentifier.of("default", "binary"),
            schema,
            PartitionSpec.builderFor(schema).identity("key").build());
    table
        .newAppend()
        .appendFile(
            DataFiles.builder(table.spec())
                .withPath("/a.parquet")
                .withFileSizeInBytes(1)
                .withRecordCount(1)
                .withPartitionPath("key=a")
                .build())
        .commit();
    String plan = "POST " + TABLES + "binary/plan";

    assertThat(server.ok(plan, "{}").text("/file-scan-tasks/0/data-file/partition/0"))
        .isEqualTo("61");
    JsonNode mended = server.call(plan, "{}", "User-Agent", "PyIceberg/0.11.1").json();
    assertThat(mended.findValuesAsText("file-path")).containsExactly("/a.parquet");
    assertThat(mended.findValues("partition")).isEmpty();
  }

  @Test
  void aModeThatNoClientKnowsIsRefused() {
    Table table = create("typo");
    List<Change> typo = List.of(Change.setProperty("scan-planning-mode", "sever"));

    assertThatThrownBy(() -> table.updateProperties().set("scan-planning-mode", "sever").commit())
        .hasMessageContaining("'server' or 'client'");
    assertThatThrownBy(() -> server.tarn().catalogs().alter(Name.parse("default.main"), typo))
        .hasMessageContaining("'server' or 'client'");
  }

  private static Table create(String name) {
    return catalog.createTable(
        TableIdentifier.of("default", name),
        SCHEMA,
        PartitionSpec.builderFor(SCHEMA).identity("day").build(),
        Map.of("scan-planning-mode", "server"));
  }

  /** Adds a file for each id. Planning opens none, so they need not exist. */
  private static long append(Table table, long from, long to) {
    AppendFiles append = table.newAppend();
    for (long id = from; id < to; id++) {
      Map<Integer, ByteBuffer> bound =
          Map.of(1, Conversions.toByteBuffer(Types.LongType.get(), id));
      append.appendFile(
          DataFiles.builder(table.spec())
              .withPath("/" + id + ".parquet")
              .withFileSizeInBytes(1)
              .withPartitionValues(List.of("2030-01-0" + (1 + id % 3)))
              .withMetrics(new Metrics(1L, null, Map.of(1, 1L), Map.of(1, 0L), null, bound, bound))
              .build());
    }
    append.commit();
    return table.currentSnapshot().snapshotId();
  }

  private static List<String> same(Table table, UnaryOperator<TableScan> scan) {
    List<String> planned = describe(scan.apply(table.newScan()));
    assertThat(planned)
        .isEqualTo(
            describe(
                scan.apply(new BaseTable(((BaseTable) table).operations(), "local").newScan())));
    return planned;
  }

  private static List<String> describe(TableScan scan) {
    return StreamSupport.stream(scan.planFiles().spliterator(), false)
        .map(
            task ->
                Arrays.asList(
                        task.file().location(),
                        task.file().partition().get(0, Object.class),
                        task.file().lowerBounds(),
                        task.deletes().stream().map(DeleteFile::location).toList())
                    .toString())
        .sorted()
        .toList();
  }
}
