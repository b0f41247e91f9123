package dev.tarn.acceptance.providers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.acceptance.Outcome;
import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.Change;
import dev.tarn.api.ColumnChange;
import dev.tarn.api.DropMode;
import dev.tarn.api.Name;
import dev.tarn.api.Page;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.AlreadyExistsException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotEmptyException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.PartitionDefinition;
import dev.tarn.api.table.PartitionInfo;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Position;
import dev.tarn.api.type.Type;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.Representation;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.api.view.ViewInfo;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.TableType;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.junit.jupiter.api.Test;

class HiveIT extends ProviderContract {
  private static final Column ID = Column.of("id", Type.INT);

  private HiveMetaStoreClient hive;

  /** The address of the metastore under test. */
  String metastore() {
    return SharedServers.METASTORE.uri();
  }

  /** Has the metastore delete the files that it still keeps of what was dropped. */
  void emptyTrash() {}

  @Override
  CatalogDefinition define() {
    return Definitions.hive(metastore());
  }

  @Override
  Peer connect() {
    hive = MetastoreService.client(metastore());
    return new HivePeer(hive);
  }

  @Override
  Set<Feature> features() {
    return EnumSet.of(
        Feature.SCHEMAS,
        Feature.TABLES,
        Feature.COLUMN_POSITIONS,
        Feature.PARTITIONING,
        Feature.PARTITION_LISTS,
        Feature.LOADING_VIEWS,
        Feature.WRITING_VIEWS);
  }

  @Override
  Map<Type, String> types() {
    return Map.of(
        Type.LONG,
        "bigint",
        Type.BYTE,
        "tinyint",
        Type.STRING,
        "string",
        Type.TIMESTAMP_NTZ,
        "timestamp",
        Type.decimal(10, 2),
        "decimal(10,2)",
        new Type.Sized(Type.Kind.VARCHAR, 20),
        "varchar(20)",
        Type.map(Type.STRING, Type.array(Type.decimal(5, 1))),
        "map<string,array<decimal(5,1)>>",
        Type.struct(Column.of("a", Type.DATE), Column.of("b", Type.BINARY)),
        "struct<a:date,b:binary>",
        new Type.Union(List.of(Type.INT, Type.STRING)),
        "uniontype<int,string>");
  }

  @Override
  String dialect() {
    return "hive";
  }

  @Test
  void aTableWithNoFormatIsOneThatHiveReadsAsText() throws Exception {
    assertThat(create("Orders", ID).format()).isEqualTo("text");

    StorageDescriptor storage = hive.getTable(schema.last(), "orders").getSd();
    assertThat(storage.getInputFormat()).isEqualTo("org.apache.hadoop.mapred.TextInputFormat");
    assertThat(storage.getOutputFormat())
        .isEqualTo("org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat");
    assertThat(storage.getSerdeInfo().getSerializationLib())
        .isEqualTo("org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe");
  }

  @Test
  void bucketsSortOrderAndSerdeParametersReachTheMetastoreAndOutliveAChange() throws Exception {
    Layout layout =
        new Layout(
            List.of(),
            List.of(new Layout.SortOrder(Expression.field("id"), false, false)),
            new Layout.Distribution(
                Layout.Distribution.Strategy.HASH, 4, List.of(Expression.field("id"))),
            List.of());
    Name orders = schema.child("orders");
    tarn.tables()
        .create(
            orders,
            new TableDefinition(
                "ORC",
                null,
                List.of(ID),
                layout,
                null,
                Map.of("serde.parameter.orc.create.index", "true")));
    TableInfo altered = tarn.tables().alter(orders, List.of(Change.setProperty("team", "eu")));

    assertThat(altered.format()).isEqualTo("orc");
    assertThat(altered.layout()).isEqualTo(layout);
    Table table = hive.getTable(schema.last(), "orders");
    assertThat(table.getParameters())
        .containsEntry("team", "eu")
        .doesNotContainKeys("serde-lib", "table-type");
    assertThat(table.getSd().getNumBuckets()).isEqualTo(4);
    assertThat(table.getSd().getSerdeInfo().getParameters())
        .containsEntry("orc.create.index", "true");
    assertRefused(
        () -> tarn.tables().alter(orders, List.of(Change.setProperty("serde-lib", "other"))));
  }

  @Test
  void aZonedTimestampKeepsItsZone() throws Exception {
    Column at = Column.of("at", Type.TIMESTAMP);

    assertThat(create("events", at).columns()).containsExactly(at);
    assertThat(seen("events").field("at").type()).isEqualTo("timestamp with local time zone");
  }

  @Test
  void partitionsAreAddedWholeOrNotAtAllAndDropped() throws Exception {
    Name orders = schema.child("orders");
    tarn.tables()
        .create(
            orders,
            table(ID, Column.of("region", Type.STRING))
                .withLayout(Layout.partitionedBy(List.of("region"))));
    List<PartitionInfo> added =
        tarn.partitions().add(orders, List.of(region("eu/west"), region(null)));

    assertThat(added)
        .map(PartitionInfo::name)
        .containsExactly("region=eu%2Fwest", "region=__HIVE_DEFAULT_PARTITION__");
    assertThat(added)
        .map(partition -> partition.definition().values().get(0).text())
        .containsExactly("eu/west", null);
    assertThat(
            SharedServers.SERVER
                .get(route() + "/tables/orders/partitions/region=eu%252Fwest")
                .body())
        .contains("\"eu/west\"", "location");
    assertThatThrownBy(() -> tarn.partitions().add(orders, List.of(region("us"), region(null))))
        .isInstanceOf(AlreadyExistsException.class);
    assertThatThrownBy(() -> tarn.partitions().load(orders, "nonsense"))
        .isInstanceOf(NotFoundException.class);
    assertRefused(
        () ->
            tarn.tables()
                .alter(orders, List.of(new ColumnChange.RenameColumn(List.of("region"), "area"))));

    tarn.partitions().drop(orders, "region=__HIVE_DEFAULT_PARTITION__");
    assertThat(hive.listPartitionNames(schema.last(), "orders", (short) -1))
        .containsExactly("region=eu%2Fwest");
  }

  @Test
  void aCascadeDeletesManagedFilesAndLeavesExternalOnesInTheSchemasFolder() throws Exception {
    Path folder = SharedServers.folder("database");
    schema =
        tarn.schemas()
            .create(
                catalog.child("placed"),
                new SchemaDefinition(null, Map.of("location", "file://" + folder), null))
            .name();
    Path managed = Path.of(URI.create(create("managed", ID).location()));
    TableInfo external =
        tarn.tables()
            .create(
                schema.child("external"),
                table(ID).withLocation("file://" + folder.resolve("ext")));
    Files.writeString(managed.resolve("rows"), "1");
    Files.writeString(folder.resolve("ext/rows"), "2");

    assertThat(external.managed()).isFalse();
    assertRefused(() -> tarn.tables().purge(external.name()));
    tarn.schemas().drop(schema, true);

    emptyTrash();
    assertThat(managed).doesNotExist();
    assertThat(folder.resolve("ext/rows")).hasContent("2");
  }

  @Test
  void aDatabaseWithATableAViewAndAnIcebergTableListsInEveryWay() throws Exception {
    create("orders", ID);
    peer.createView(schema.last(), "answer", "SELECT 42");
    Name lake = Name.of(Tarn.DEFAULT_METALAKE, SharedServers.fresh("lake"));
    tarn.catalogs()
        .create(
            lake,
            Definitions.with(
                Definitions.with(
                    Definitions.lakehouse("iceberg", "memory"), "catalog-backend", "hive"),
                "uri",
                metastore()));
    Name there = lake.child(schema.last());
    tarn.tables().create(there.child("events"), table(ID));

    assertThat(tableNames()).containsExactly("orders");
    assertThat(viewNames()).containsExactly("answer");
    assertThat(Page.<String>all(page -> tarn.tables().names(there, page)))
        .containsExactly("events");
    assertThat(Page.<String>all(page -> tarn.views().names(there, page))).isEmpty();
    assertThatThrownBy(() -> tarn.tables().create(there.child("orders"), table(ID)))
        .isInstanceOf(AlreadyExistsException.class);
    assertRefused(
        () -> tarn.tables().alter(schema.child("events"), List.of(Change.updateComment("Stale"))));

    tarn.catalogs().alter(catalog, List.of(Change.setProperty("list-all-tables", "true")));
    assertThat(Page.<TableInfo>all(page -> tarn.tables().list(schema, page)))
        .map(TableInfo::format)
        .containsExactly("iceberg", "text");
    assertThat(
            SharedServers.SERVER
                .get(
                    "/api/2.1/unity-catalog/tables?catalog_name=%s&schema_name=%s"
                        .formatted(catalog.last(), schema.last()))
                .body())
        .contains("\"orders\"", "\"events\"", "\"answer\"");
    tarn.catalogs().drop(lake, DropMode.FORCE);
  }

  @Test
  void onlyASparkViewHasADefaultCatalogAndSchema() throws Exception {
    for (String dialect : List.of("hive", "flink")) {
      Query query = view(dialect, "SELECT 1").query();
      assertRefused(() -> create(dialect, query.withDefaults("main", List.of())));
      assertRefused(() -> create(dialect, query.withDefaults(null, List.of("sales"))));
      assertThat(create(dialect, query).query()).isEqualTo(query);
    }
    Query spark = view("spark", "SELECT 1").query().withDefaults("spark_catalog", List.of("sales"));
    assertThat(create("spark", spark).query()).isEqualTo(spark);
    assertThat(hive.getTable(schema.last(), "spark").getParameters())
        .containsEntry("view.catalogAndNamespace.part.1", "sales");
    assertRefused(
        () ->
            create(
                "two",
                Query.of(
                    List.of(ID),
                    List.of(
                        new Representation("hive", "SELECT 1"),
                        new Representation("spark", "SELECT 1")))));
  }

  @Test
  void aViewsDialectIsToldByWhatItsEngineLeft() throws Exception {
    HivePeer engines = new HivePeer(hive);
    String trino =
        "{\"originalSql\":\"SELECT 3\",\"catalog\":\"hive\",\"columns\":[{\"name\":\"n\",\"type\":\"integer\"}]}";
    engines.createView(schema.last(), "a", "SELECT 1", Map.of("spark.sql.create.version", "4.0.2"));
    engines.createView(schema.last(), "b", "SELECT 2", Map.of("flink.schema.0.name", "one"));
    engines.createView(
        schema.last(),
        "c",
        "/* Presto View: " + Base64.getEncoder().encodeToString(trino.getBytes(UTF_8)) + " */",
        Map.of("presto_view", "true"));

    assertThat(Page.<ViewInfo>all(page -> tarn.views().list(schema, page)))
        .flatMap(found -> found.query().representations())
        .containsExactly(
            new Representation("spark", "SELECT 1"),
            new Representation("flink", "SELECT 2"),
            new Representation("trino", "SELECT 3"));
  }

  @Test
  void aDeltaTableThatSparkRegisteredIsReadByTheCommandLine() throws Exception {
    Path folder = SharedServers.folder("delta");
    Files.writeString(folder.resolve("rows.csv"), "city\nOslo\n");
    String location = folder.resolve("table").toString();
    SharedServers.SHELL.run(
        "tarn table create --full_name main.default.%s --from %s/rows.csv --storage_location %s"
            .formatted(SharedServers.fresh("cities"), folder, location));
    Table table =
        HivePeer.draft(schema.last(), "cities", TableType.EXTERNAL_TABLE, "col", "array<string>");
    table.setParameters(Map.of("EXTERNAL", "TRUE", "spark.sql.sources.provider", "delta"));
    table.getSd().getSerdeInfo().setParameters(Map.of("path", "file:" + location));
    hive.createTable(table);

    Outcome read =
        SharedServers.SHELL.run("tarn table read --full_name " + schema.child("cities").display());
    assertThat(read.out()).as(read.err()).contains("city", "Oslo");
  }

  private ViewInfo create(String name, Query query) {
    return tarn.views().create(schema.child(name), new ViewDefinition(query, null, Map.of()));
  }

  private static PartitionDefinition region(String value) {
    return new PartitionDefinition(
        List.of(new PartitionDefinition.Value("region", Type.STRING, value)), Map.of());
  }

  @Test
  void columnsThatAreReadByPositionStayWhereTheyAre() throws Exception {
    Name orders = withAFile("text");

    assertValuesAreKept(
        orders,
        new ColumnChange.DropColumn(List.of("id"), false),
        new ColumnChange.DropColumn(List.of("place", "city"), false),
        new ColumnChange.MoveColumn(List.of("note"), Position.FIRST),
        new ColumnChange.AddColumn(
            List.of(), Column.of("other", Type.STRING), Position.after("id")),
        new ColumnChange.UpdateColumnType(List.of("note"), Type.varchar(2)),
        new ColumnChange.UpdateColumnType(List.of("id"), Type.FLOAT));
    tarn.tables()
        .alter(
            orders,
            List.of(
                new ColumnChange.RenameColumn(List.of("note"), "remark"),
                new ColumnChange.UpdateColumnType(List.of("id"), Type.LONG),
                new ColumnChange.AddColumn(
                    List.of(), Column.of("other", Type.STRING), Position.LAST)));

    assertThat(seen("orders").names()).containsExactly("id", "remark", "place", "other");
  }

  @Test
  void columnsThatAreReadByNameKeepTheirNames() throws Exception {
    Name orders = withAFile("parquet");

    assertValuesAreKept(orders, new ColumnChange.RenameColumn(List.of("note"), "remark"));
    tarn.tables().alter(orders, List.of(new ColumnChange.DropColumn(List.of("place"), false)));

    assertThat(seen("orders").names()).containsExactly("id", "note");
  }

  @Test
  void aCascadeDoesNotTakeAlongTablesThatAreNotListed() throws Exception {
    tarn.tables()
        .create(schema.child("lake"), table(ID).withProperties(Map.of("table_type", "PAIMON")));
    assertThat(tableNames()).isEmpty();

    assertThatThrownBy(() -> tarn.schemas().drop(schema, true))
        .isInstanceOf(NotEmptyException.class)
        .hasMessageContaining("lake");

    assertThat(peer.members(schema.last())).containsExactly("lake");
    hive.dropTable(schema.last(), "lake");
  }

  private Name withAFile(String format) throws Exception {
    Column place =
        Column.of(
            "place", Type.struct(Column.of("city", Type.STRING), Column.of("zip", Type.STRING)));
    TableInfo table =
        tarn.tables()
            .create(
                schema.child("orders"),
                TableDefinition.of(format, List.of(ID, Column.of("note", Type.STRING), place)));
    Files.writeString(Path.of(URI.create(table.location())).resolve("part-0"), "1");
    return table.name();
  }

  private void assertValuesAreKept(Name table, ColumnChange... changes) {
    for (ColumnChange change : changes) {
      assertThatThrownBy(() -> tarn.tables().alter(table, List.of(change)), "%s", change)
          .isInstanceOf(InvalidArgumentException.class)
          .hasMessageContaining("could change the values");
    }
  }
}
