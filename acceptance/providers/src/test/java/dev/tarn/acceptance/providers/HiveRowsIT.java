package dev.tarn.acceptance.providers;

import static dev.tarn.acceptance.providers.Reads.is;
import static dev.tarn.formats.table.Filter.Operator.EQUAL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.acceptance.Outcome;
import dev.tarn.api.DropMode;
import dev.tarn.api.Name;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.ParquetFiles;
import dev.tarn.api.rows.Row;
import dev.tarn.api.table.PartitionDefinition;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.table.Filter;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The rows of a metastore's tables, whose partitions a server asks for. */
class HiveRowsIT {
  private static final List<Column> ID = List.of(Column.of("id", Type.INT));

  private final Tarn tarn = SharedServers.TARN;
  private HiveMetaStoreClient hive;
  private Name schema;

  @BeforeEach
  void register() {
    SharedServers.METASTORE.start();
    hive = SharedServers.METASTORE.client();
    Name catalog = Name.of(Tarn.DEFAULT_METALAKE, SharedServers.fresh("hive"));
    tarn.catalogs().create(catalog, Definitions.hive());
    schema = catalog.child(SharedServers.fresh("rows"));
    tarn.schemas().create(schema, SchemaDefinition.empty());
  }

  @AfterEach
  void unregister() throws Exception {
    hive.dropDatabase(schema.last(), false, false, true);
    hive.close();
    tarn.catalogs().drop(schema.parent(), DropMode.FORCE);
  }

  @Test
  void theMetastoreSaysWhichFoldersCountAndHowEachIsRead() throws Exception {
    Path folder = SharedServers.folder("sales");
    Path elsewhere = SharedServers.folder("elsewhere");
    Name name =
        tarn.tables()
            .create(
                schema.child("sales"),
                TableDefinition.newBuilder("parquet")
                    .column("id", Type.INT)
                    .column("day", Type.DATE)
                    .column("shop", Type.STRING)
                    .partitionKeys("day", "shop")
                    .location(folder.toString())
                    .build())
            .name();
    parquet(partition(name, "2030-01-01", "a/b", null), 1);
    parquet(partition(name, "2030-01-02", "A", elsewhere), 2);
    parquet(partition(name, "2030-01-02", null, null), 3);
    parquet(Files.createDirectories(folder.resolve("day=2030-01-09/shop=unlisted")), 9);
    Files.writeString(partition(name, "2030-01-03", "old", null).resolve("000000_0"), "4\n");
    Partition old = hive.getPartition(schema.last(), "sales", List.of("2030-01-03", "old"));
    old.getSd().setInputFormat("org.apache.hadoop.mapred.TextInputFormat");
    old.getSd()
        .getSerdeInfo()
        .setSerializationLib("org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe");
    hive.alter_partition(schema.last(), "sales", old, null);
    Reads sales = Reads.of(tarn, name);

    assertThat(sales.all())
        .containsExactlyInAnyOrder(
            Row.of(1, day(1), "a/b"),
            Row.of(2, day(2), "A"),
            Row.of(3, day(2), null),
            Row.of(4, day(3), "old"));

    // A partition that is passed over is not even looked for.
    Files.delete(partition(name, "2030-01-04", "gone", null));
    assertThat(sales.keys(is("day", EQUAL, day(2)))).containsExactlyInAnyOrder(2, 3);
    assertThat(sales.keys(is("shop", EQUAL, "a/b"))).containsExactly(1);
    assertThat(sales.keys(new Filter.IsNull("shop", true))).containsExactly(3);
    assertThatThrownBy(sales::all).hasMessageContainingAll("shop=gone", "does not exist");
  }

  @Test
  void delimitedTextIsReadAsHiveReadsIt() throws IOException {
    List<Column> columns =
        List.of(
            Column.of("id", Type.INT),
            Column.of("name", Type.STRING),
            Column.of("price", Type.decimal(4, 1)),
            Column.of("at", Type.TIMESTAMP_NTZ),
            Column.of("tags", Type.map(Type.STRING, Type.array(Type.INT))));
    Path folder = SharedServers.folder("text");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve("0.gz")))) {
      out.write(
          "head\r\n1|a\\|b|1.25|2030-01-01 01:02:03.5|k\u00031\u00042\u0002j|more\r\nx|\\N|1000\n2|\nfoot"
              .getBytes(UTF_8));
    }
    Files.writeString(folder.resolve("_SUCCESS"), "no row");
    Map<String, List<Integer>> tags = new HashMap<>(Map.of("k", List.of(1, 2)));
    tags.put("j", null);

    assertThat(
            read(
                "text",
                folder,
                columns,
                Map.of(
                    "serde.parameter.field.delim",
                    "|",
                    "serde.parameter.escape.delim",
                    "\\",
                    "skip.header.line.count",
                    "1",
                    "skip.footer.line.count",
                    "1")))
        .containsExactly(
            Row.of(
                1,
                "a|b",
                new BigDecimal("1.3"),
                LocalDateTime.parse("2030-01-01T01:02:03.5"),
                tags),
            Row.of(null, null, null, null, null),
            Row.of(2, "", null, null, null));
    assertThat(
            read(
                "csv",
                holding("\"1\",\"a,\"\"b\\\"\"\n2,\"\"\n,c d\n"),
                columns.subList(0, 2),
                Map.of()))
        .containsExactly(Row.of(1, "a,\"b\""), Row.of(2, ""), Row.of(null, "c d"));
    assertThat(
            read(
                "json",
                holding(
                    "{\"ID\":1,\"name\":{\"a\":1},\"price\":2.5,\"tags\":{\"k\":[1,2],\"j\":null},\"x\":0}\n\n"),
                columns,
                Map.of()))
        .containsExactly(Row.of(1, "{\"a\":1}", new BigDecimal("2.5"), null, tags));
    assertThatThrownBy(() -> read("json", holding("{}\n{\"id\":\"x\"}"), columns, Map.of()))
        .hasMessageContainingAll("line 2", "column id");
  }

  @Test
  void orcIsReadByNameOrWithoutNamesByPosition() throws IOException {
    List<Column> columns =
        List.of(
            Column.of("id", Type.LONG),
            Column.of("at", Type.TIMESTAMP_NTZ),
            Column.of("price", Type.decimal(5, 2)),
            Column.of("tags", Type.array(Type.struct(Column.of("s", Type.STRING)))),
            Column.of("added", Type.DATE));
    Path folder = SharedServers.folder("orc");
    OrcSample.write(folder.resolve("a"), "id", "AT", "price", "tags");
    OrcSample.write(folder.resolve("b"), "_col0", "_col1", "_col2", "_col3");
    Row full =
        Row.of(
            7L,
            LocalDateTime.parse("1960-01-01T00:00:01.123456789"),
            new BigDecimal("1.50"),
            List.of(Row.of("é")),
            null);
    Row empty = Row.of(new Object[5]);

    assertThat(read("orc", folder, columns, Map.of())).containsExactly(full, empty, full, empty);
    TableDefinition orc = TableDefinition.of("orc", columns).withLocation(folder.toString());
    assertThat(query(tarn.tables().create(schema.child("orc"), orc).name()).lines())
        .hasSize(4)
        .anyMatch(line -> line.contains("1960-01-01T00:00:01.123456"));
    assertThatThrownBy(() -> read("orc", folder, List.of(Column.of("id", Type.BYTE)), Map.of()))
        .hasMessageContaining("column id is BYTE, but is stored as int");
  }

  @Test
  void sparksOwnTablesHaveSparksColumnsAndOptions() throws Exception {
    Path folder = holding("id;name\n1;a\n");
    String field = "{\"name\":\"%s\",\"type\":\"%s\",\"nullable\":true,\"metadata\":{}}";
    String fields =
        "{\"type\":\"struct\",\"fields\":["
            + field.formatted("id", "long")
            + ","
            + field.formatted("name", "string")
            + "]}";

    Map<String, String> spark =
        Map.of("spark.sql.sources.provider", "csv", "spark.sql.sources.schema", fields);

    assertThat(
            query(
                    register(
                        folder,
                        spark,
                        Map.of("path", folder.toUri().toString(), "sep", ";", "header", "true")))
                .lines())
        .containsExactly("{\"id\":1,\"name\":\"a\"}");
    assertThat(query(register(holding("1,\"a;\\\"b\"\n"), spark, Map.of())).lines())
        .containsExactly("{\"id\":1,\"name\":\"a;\\\"b\"}");
    query(register(folder, spark, Map.of("dateFormat", "dd/MM/yyyy"))).failed("dateFormat");
  }

  @Test
  void aTableWithALogIsReadByItsLogOrNotAtAll(@TempDir Path data) throws Exception {
    try (Tarn own = Tarn.open(data)) {
      for (String format : List.of("delta", "iceberg", "paimon")) {
        TableInfo table =
            own.tables()
                .create(
                    Name.of("default", "main", "default", format), TableDefinition.of(format, ID));
        own.rows(table).append(List.of(Row.of(1)).iterator());
        own.rows(table).overwrite(List.of(Row.of(2)).iterator());
        Path folder = Location.parse(table.location()).toPath();
        Map<String, String> parameters =
            switch (format) {
              case "delta" -> Map.of("spark.sql.sources.provider", "DELTA");
              case "paimon" -> Map.of("table_type", "PAIMON");
              default ->
                  Map.of(
                      "table_type",
                      "ICEBERG",
                      "metadata_location",
                      own.commits().load(table.name()).file());
            };

        assertThat(foreign(folder, parameters, Map.of()).all()).containsExactly(Row.of(2));
        assertThatThrownBy(() -> read("parquet", folder, ID, Map.of()))
            .hasMessageContaining("only the log");
      }
    }
  }

  @Test
  void whatCannotBeReadIsRefusedByName() {
    Path folder = holding("1\n");

    assertThatThrownBy(() -> read("avro", folder, ID, Map.of()))
        .isInstanceOf(UnsupportedException.class)
        .hasMessageContaining("AvroSerDe");
    assertThatThrownBy(
            () -> foreign(folder, Map.of("spark.sql.sources.provider", "hudi"), Map.of()))
        .hasMessageContaining("hudi");
    // This metastore would take a transactional table only from a client that can read one.
    TableInfo table =
        tarn.tables()
            .create(
                schema.child("acid"),
                TableDefinition.of("orc", ID).withLocation(folder.toString()));
    Map<String, String> properties = new HashMap<>(table.properties());
    properties.put("transactional", "true");
    TableInfo acid =
        new TableInfo(
            table.id(),
            table.name(),
            table.definition().withProperties(properties),
            true,
            table.audit());
    assertThatThrownBy(() -> tarn.rows(acid).read()).hasMessageContaining("ACID");
  }

  private List<Row> read(
      String format, Path folder, List<Column> columns, Map<String, String> properties) {
    TableDefinition definition =
        TableDefinition.of(format, columns)
            .withLocation(folder.toString())
            .withProperties(properties);
    return Reads.of(
            tarn, tarn.tables().create(schema.child(SharedServers.fresh("t")), definition).name())
        .all();
  }

  private static Outcome query(Name table) {
    return SharedServers.SHELL.run("tarn sql --output jsonl 'FROM %s'".formatted(table.display()));
  }

  private Reads foreign(Path folder, Map<String, String> parameters, Map<String, String> options)
      throws Exception {
    return Reads.of(tarn, register(folder, parameters, options));
  }

  /** A table as another engine registers it, with a placeholder for its columns. */
  private Name register(Path folder, Map<String, String> parameters, Map<String, String> options)
      throws Exception {
    var table =
        HivePeer.draft(
            schema.last(),
            SharedServers.fresh("t"),
            org.apache.hadoop.hive.metastore.TableType.EXTERNAL_TABLE,
            "col",
            "array<string>");
    table.getParameters().putAll(parameters);
    table.getParameters().put("EXTERNAL", "TRUE");
    table.getSd().setLocation(folder.toUri().toString());
    table.getSd().getSerdeInfo().setParameters(options);
    hive.createTable(table);
    return schema.child(table.getTableName());
  }

  private Path partition(Name table, String day, @Nullable String shop, @Nullable Path location) {
    PartitionDefinition definition =
        new PartitionDefinition(
            List.of(
                new PartitionDefinition.Value("day", Type.DATE, day),
                new PartitionDefinition.Value("shop", Type.STRING, shop)),
            location == null ? Map.of() : Map.of("location", location.toUri().toString()));
    return Location.parse(
            tarn.partitions()
                .add(table, List.of(definition))
                .get(0)
                .definition()
                .properties()
                .get("location"))
        .toPath();
  }

  private static void parquet(Path folder, int id) {
    ParquetFiles.load().write(folder.resolve("000000_0"), ID, List.of(Row.of(id)).iterator());
  }

  private static Path holding(String text) {
    Path folder = SharedServers.folder("text");
    SharedServers.unchecked(() -> Files.writeString(folder.resolve("000000_0"), text));
    return folder;
  }

  private static LocalDate day(int day) {
    return LocalDate.of(2030, 1, day);
  }
}
