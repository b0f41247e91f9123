package dev.tarn.embedded;

import static dev.tarn.embedded.TestLakehouse.SCHEMA;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.tarn.api.Name;
import dev.tarn.api.PageRequest;
import dev.tarn.api.ViewChange;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.api.view.Representation;
import dev.tarn.api.view.ViewInfo;
import dev.tarn.core.hive.HiveColumn;
import dev.tarn.core.hive.HiveNames;
import dev.tarn.core.hive.HiveOrigin;
import dev.tarn.core.hive.HivePartition;
import dev.tarn.core.hive.HiveStorage;
import dev.tarn.core.hive.HiveTable;
import dev.tarn.core.hive.PartitionMapping;
import dev.tarn.core.hive.PartitionNames;
import dev.tarn.core.hive.TableMapping;
import dev.tarn.core.hive.ViewMapping;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a metastore's client stores in a native catalog is what it gets back. */
class HiveMappingTest {
  private static final HiveOrigin ORIGIN = new HiveOrigin("etl", "ROLE", 1_900_000_000, 7, 3);
  private static final List<HiveColumn> KEYS = List.of(new HiveColumn("day", "date", "When"));

  @TempDir static Path folder;
  private static TestLakehouse lake;

  @BeforeAll
  static void open() {
    lake = new TestLakehouse(folder, 0);
  }

  @AfterAll
  static void close() {
    lake.close();
  }

  @Test
  void aTableOfAnySerDeAndItsPartitionsLoseNothing() {
    HiveStorage storage =
        new HiveStorage(
            List.of(
                new HiveColumn("id", "integer", "Its key"),
                new HiveColumn("price", "decimal(9, 2)", null),
                new HiveColumn("odd", "struct<`a b`:uniontype<int,string>>", null)),
            place("odd"),
            "example.Input",
            "example.Output",
            new HiveStorage.SerDe("named", "example.SerDe", Map.of("field.delim", "\u0001\u0000")),
            8,
            List.of("id"),
            List.of(new HiveStorage.Order("price", false)),
            new HiveStorage.Skew(
                List.of("id"),
                List.of(List.of("1")),
                List.of(new HiveStorage.SkewFolder(List.of("1"), "/one"))),
            true,
            true,
            Map.of("of", "storage"));
    HiveTable table = table("odd", storage, Map.of("comment", "Odd", "numRows", "5"));
    assertThat(stored(table)).isEqualTo(table);

    PartitionMapping mapping = new PartitionMapping(table);
    Map<String, String> parameters = Map.of("transient_lastDdlTime", "9");
    HiveStorage older =
        HiveStorage.of(
            storage.columns().subList(0, 1),
            place("elsewhere%41"),
            "old.Input",
            "old.Output",
            new HiveStorage.SerDe(null, "old.SerDe", Map.of()));
    List<HivePartition> partitions =
        List.of(
            new HivePartition(
                List.of("2030-01-01"),
                5,
                6,
                storage.withLocation(place("odd/day=2030-01-01")),
                parameters),
            new HivePartition(List.of(PartitionNames.NULL), 5, 0, older, parameters));
    Name name = SCHEMA.child("odd");
    lake.tarn.partitions().add(name, partitions.stream().map(mapping::toNative).toList());
    assertThat(
            lake.tarn
                .partitions()
                .list(name, new PageRequest(null, 9))
                .map(each -> mapping.toHive(each.definition()))
                .items())
        .isEqualTo(partitions);
  }

  @Test
  void sparksOwnTableHasItsRealColumnsAndPlace() {
    String schema =
        "{'type':'struct','fields':[{'name':'At','type':'timestamp','nullable':true,'metadata':{}},{'name':'Day','type':'date','nullable':true,'metadata':{}}]}"
            .replace('\'', '"');
    HiveStorage storage =
        HiveStorage.of(
            List.of(new HiveColumn("col", "array<string>", "from deserializer")),
            place("csv-__PLACEHOLDER__"),
            "org.apache.hadoop.mapred.SequenceFileInputFormat",
            "org.apache.hadoop.hive.ql.io.HiveSequenceFileOutputFormat",
            new HiveStorage.SerDe(
                null,
                "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
                Map.of("path", place("csv"), "header", "true")));
    HiveTable table =
        table(
            "csv",
            storage,
            Map.of(
                "spark.sql.sources.provider",
                "CSV",
                "spark.sql.sources.schema.numParts",
                "2",
                "spark.sql.sources.schema.part.0",
                schema.substring(0, 40),
                "spark.sql.sources.schema.part.1",
                schema.substring(40)));
    HiveTable back = stored(table);
    assertThat(back.storage()).isEqualTo(storage.withLocation(place("csv")));
    assertThat(back.parameters()).isEqualTo(table.parameters());

    TableInfo info = lake.tarn.tables().load(SCHEMA.child("csv"));
    assertThat(info.format()).isEqualTo("csv");
    assertThat(info.columns())
        .containsExactly(Column.of("At", Type.TIMESTAMP), Column.of("Day", Type.DATE));
    assertThat(info.layout().partitionColumns()).containsExactly("Day");
  }

  @Test
  void aTableIsToldByWhatItReallyIs() {
    HiveStorage storage = HiveStorage.NONE.withLocation(place("t"));
    assertThat(
            TableMapping.toNative(
                    table("t", storage, Map.of("spark.sql.sources.provider", "DELTA")))
                .format())
        .isEqualTo("delta");
    assertThat(
            TableMapping.toNative(
                    table(
                        "t",
                        storage,
                        Map.of("table_type", "ICEBERG", "metadata_location", "/m.json")))
                .properties())
        .containsExactly(entry("metadata_location", "/m.json"));
    assertThatThrownBy(
            () -> TableMapping.toNative(table("t", storage, Map.of("transactional", "TRUE"))))
        .isInstanceOf(UnsupportedException.class)
        .hasMessageContaining("default.t is a transactional");

    for (String format : List.of("delta", "paimon")) {
      TableInfo table =
          lake.tarn
              .tables()
              .create(SCHEMA.child(format), TableDefinition.of(format, TestLakehouse.COLUMNS));
      TableDefinition seen = TableMapping.toNative(TableMapping.toHive(table));
      assertThat(List.of(seen.format(), seen.location())).containsExactly(format, table.location());
    }
  }

  @Test
  void viewsComeBackAsTheyWereStoredUntilTheirQueryChanges() {
    String trinos =
        "{ 'originalSql' : 'SELECT 1 n', 'columns':[{'name':'n','type':'row(a integer)'}], 'owner':'bo', 'runAsInvoker':false}"
            .replace('\'', '"');
    List<HiveTable> views =
        List.of(
            view(
                "hives",
                "select  n from t",
                "select `t`.`n` from `default`.`t`",
                Map.of("comment", "Hive's")),
            view(
                "sparks",
                "SELECT n FROM t",
                "SELECT n FROM t",
                Map.of(
                    "spark.sql.create.version",
                    "4.0",
                    "view.query.out.numCols",
                    "1",
                    "view.catalogAndNamespace.numParts",
                    "2",
                    "view.catalogAndNamespace.part.0",
                    "spark_catalog",
                    "view.catalogAndNamespace.part.1",
                    "other")),
            view(
                "trinos",
                "/* Presto View: "
                    + Base64.getEncoder().encodeToString(trinos.getBytes(UTF_8))
                    + " */",
                "/* Presto View */",
                Map.of("presto_view", "true", "comment", "Presto View")));
    for (HiveTable view : views) {
      Name name = SCHEMA.child(view.name());
      ViewInfo stored = lake.tarn.views().create(name, ViewMapping.toNative(view));
      assertThat(ViewMapping.toHive(stored)).isEqualTo(view);

      Representation next =
          new Representation(stored.query().representations().get(0).dialect(), "SELECT 2 n");
      HiveTable changed =
          ViewMapping.toHive(
              lake.tarn.views().alter(name, List.of(new ViewChange.SetRepresentation(next))));
      assertThat(ViewMapping.describe(changed).query().representations()).containsExactly(next);
    }
  }

  @Test
  void namesThatDifferOnlyInCaseAreNeverTakenForEachOther() {
    assertThat(HiveNames.visible(List.of("Orders", "ITEMS", "items", "Lost", "LOST")))
        .containsExactly(entry("items", "items"), entry("orders", "Orders"));
  }

  private static HiveTable stored(HiveTable table) {
    return TableMapping.toHive(
        lake.tarn.tables().create(SCHEMA.child(table.name()), TableMapping.toNative(table)));
  }

  private static HiveTable table(String name, HiveStorage storage, Map<String, String> own) {
    Map<String, String> parameters = new HashMap<>(own);
    parameters.putAll(Map.of("EXTERNAL", "TRUE", "transient_lastDdlTime", "8"));
    return new HiveTable(
        "default", name, HiveTable.EXTERNAL, ORIGIN, storage, KEYS, parameters, null, null);
  }

  private static HiveTable view(
      String name, String original, String expanded, Map<String, String> own) {
    Map<String, String> parameters = new HashMap<>(own);
    parameters.put("transient_lastDdlTime", "8");
    HiveStorage storage = HiveStorage.NONE.withColumns(List.of(new HiveColumn("n", "int", null)));
    return new HiveTable(
        "default",
        name,
        HiveTable.VIEW,
        ORIGIN,
        storage,
        List.of(),
        parameters,
        original,
        expanded);
  }

  private static String place(String path) {
    return "file:" + folder.resolve(path);
  }
}
