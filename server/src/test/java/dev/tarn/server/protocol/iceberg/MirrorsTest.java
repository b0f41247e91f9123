package dev.tarn.server.protocol.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.ColumnChange;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Tarn;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Position;
import dev.tarn.api.type.Type;
import dev.tarn.server.TestServer;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MirrorsTest {
  private static final String TABLES = "/iceberg/v1/main/namespaces/default/tables";
  private static final Name SCHEMA = Name.of("default", "main", "default");
  private static final List<Column> COLUMNS =
      List.of(
          Column.of("day", Type.DATE),
          Column.of("id", Type.LONG),
          Column.of("tags", new Type.ArrayOf(Column.NO_ID, Type.STRING, true)));
  private static final Layout BY_DAY =
      new Layout(List.of(Expression.field("day")), List.of(), Layout.Distribution.NONE, List.of());

  @TempDir Path folder;
  private TestServer server;
  private Tarn tarn;

  @BeforeEach
  void start() {
    server = new TestServer(folder.resolve("data"), Map.of("auth", "true"));
    tarn = server.tarn();
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta", "paimon"})
  void everyLoadShowsTheLastCommitAndCopiesNoData(String format) throws IOException {
    TableInfo table = create("t", format);
    assertThat(mirrored("t")).isEmpty();

    rows(table).append(List.of(row(1), row(2)).iterator());
    assertThat(mirrored("t")).containsExactlyInAnyOrder(row(1), row(2));
    rows(table).append(List.of(row(3), Row.of(null, 4L, null)).iterator());
    assertThat(mirrored("t"))
        .containsExactlyInAnyOrder(row(1), row(2), row(3), Row.of(null, 4L, null));
    rows(table).overwrite(List.of(row(5)).iterator());
    assertThat(mirrored("t")).containsExactly(row(5));

    TestServer.Answer loaded = server.ok("GET " + TABLES + "/t");
    assertThat(loaded.text("/metadata/properties/gc.enabled")).isEqualTo("false");
    assertThat(loaded.all("total-records")).containsExactly("0", "2", "4", "1");
    assertThat(
            Location.parse(table.location())
                .contains(Location.parse(loaded.text("/metadata/location"))))
        .isFalse();
    assertThat(parquetIn(loaded.text("/metadata/location"))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta", "paimon"})
  void filesThatAreMirroredAreNotOpenedAgainEvenAfterARestart(String format) throws IOException {
    TableInfo table = create("t", format);
    rows(table).append(List.of(row(1)).iterator());
    String first = server.ok("GET " + TABLES + "/t").text("/metadata-location");
    for (Path file : parquetIn(table.location())) {
      Files.delete(file);
    }
    restart();

    assertThat(server.ok("GET " + TABLES + "/t").text("/metadata-location")).isEqualTo(first);
    rows(table).append(List.of(row(2)).iterator());
    assertThat(server.ok("GET " + TABLES + "/t").all("total-records")).containsExactly("1", "2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta", "paimon"})
  void renamedDroppedAndAddedColumnsReadAsInTheSource(String format) {
    TableInfo table = create("t", format);
    rows(table).append(List.of(row(1)).iterator());
    mirrored("t");
    tarn.tables()
        .alter(
            table.name(),
            List.of(
                new ColumnChange.RenameColumn(List.of("id"), "key"),
                new ColumnChange.DropColumn(List.of("tags"), false)));
    table =
        tarn.tables()
            .alter(
                table.name(),
                List.of(
                    new ColumnChange.AddColumn(
                        List.of(), Column.of("id", Type.LONG), Position.LAST)));
    rows(table).append(List.of(Row.of(day(2), 2L, 20L)).iterator());

    assertThat(mirrored("t"))
        .containsExactlyInAnyOrder(Row.of(day(1), 1L, null), Row.of(day(2), 2L, 20L));
  }

  @Test
  void aDeltaTableThatIsMadeAnewInItsFolderLosesItsOldRows() throws IOException {
    TableDefinition external =
        TableDefinition.of("delta", COLUMNS).withLocation(folder.resolve("t").toString());
    rows(tarn.tables().create(SCHEMA.child("t"), external)).append(List.of(row(1)).iterator());
    assertThat(mirrored("t")).containsExactly(row(1));
    String uuid = MirrorReader.metadata(server, SCHEMA.child("t")).uuid();
    TableInfo other =
        tarn.tables()
            .create(SCHEMA.child("u"), external.withLocation(folder.resolve("u").toString()));
    rows(other).append(List.of(row(2)).iterator());
    rows(other).append(List.of(row(3)).iterator());
    Files.move(folder.resolve("t"), folder.resolve("old"));
    Files.move(folder.resolve("u"), folder.resolve("t"));

    assertThat(mirrored("t")).containsExactlyInAnyOrder(row(2), row(3));
    assertThat(MirrorReader.metadata(server, SCHEMA.child("t")).uuid()).isNotEqualTo(uuid);
  }

  @Test
  void aLogThatPointsOutOfItsFolderIsRefused() throws IOException {
    TableInfo other = create("other", "delta");
    rows(other).append(List.of(row(1)).iterator());
    Path log = Location.parse(create("t", "delta").location()).toPath().resolve("_delta_log");
    Files.writeString(
        log.resolve("00000000000000000001.json"),
        "{\"add\":{\"path\":\"%s\",\"partitionValues\":{\"day\":null},\"size\":1,\"modificationTime\":1,\"dataChange\":true}}\n"
            .formatted(parquetIn(other.location()).get(0).toUri()));

    refused("GET " + TABLES + "/t", "", 406, "lies outside its folder");
  }

  @Test
  void filesThatIcebergWouldReadOtherwiseAreCopiedUntilTheyGo() throws IOException {
    TableInfo table = create("t", TableDefinition.of("delta", List.of(Column.of("n", Type.INT))));
    rows(table).append(List.of(Row.of(1)).iterator());
    mirrored("t");
    table =
        tarn.tables()
            .alter(
                table.name(),
                List.of(new ColumnChange.UpdateColumnType(List.of("n"), Type.DOUBLE)));
    rows(table).append(List.of(Row.of(1.5)).iterator());

    assertThat(mirrored("t")).containsExactlyInAnyOrder(Row.of(1.0), Row.of(1.5));
    assertThat(parquetIn(MirrorReader.metadata(server, table.name()).location())).hasSize(1);

    restart();
    rows(table).overwrite(List.of(Row.of(2.5)).iterator());
    assertThat(mirrored("t")).containsExactly(Row.of(2.5));
  }

  @Test
  void narrowDecimalsAreCopiedOnlyWhileThereIsRoom() throws IOException {
    TableInfo table =
        create("t", TableDefinition.of("delta", List.of(Column.of("n", new Type.Decimal(5, 2)))));
    Row row = Row.of(new BigDecimal("1.25"));
    rows(table).append(List.of(row).iterator());
    retype(table, new Type.Decimal(12, 2));

    assertThat(mirrored("t")).containsExactly(row);
    assertThat(MirrorReader.files(server, table.name()).get(0).location()).contains("/copies/");

    enlargeFirstFile(table);
    retype(table, new Type.Decimal(20, 2));

    assertThat(MirrorReader.files(server, table.name()).get(0).location())
        .startsWith(table.location());
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "avro"})
  void paimonsOwnWaysToStoreValuesAreMirrored(String files) {
    Type list = new Type.ArrayOf(Column.NO_ID, Type.INT, true);
    TableInfo table =
        create(
            "t",
            TableDefinition.newBuilder("paimon")
                .column("at", new Type.Temporal(Type.Kind.TIMESTAMP, 3))
                .column("clock", new Type.Temporal(Type.Kind.TIME, 3))
                .column("lists", new Type.MapOf(Column.NO_ID, list, Column.NO_ID, list, true))
                .build()
                .withProperties(Map.of("file.format", files)));
    Instant at = Instant.parse("2030-01-02T03:04:05.006Z");
    Row row =
        Row.of(
            at,
            LocalTime.parse("03:04:05.006"),
            files.equals("avro") ? null : Map.of(List.of(1), List.of(2)));
    rows(table).append(List.of(row).iterator());

    assertThat(mirrored("t")).containsExactly(row);
    assertThat(MirrorReader.files(server, table.name()).get(0).lowerBounds().get(0))
        .isEqualTo(Conversions.toByteBuffer(Types.LongType.get(), at.toEpochMilli() * 1000));
  }

  @Test
  void nanosecondsAreMirroredWhileNoValueUsesThem() {
    Type nanoseconds = new Type.Temporal(Type.Kind.TIMESTAMP, 9);
    TableInfo table =
        create("t", TableDefinition.of("paimon", List.of(Column.of("at", nanoseconds))));
    Instant at = Instant.parse("2030-01-02T03:04:05.000006Z");

    rows(table).append(List.of(Row.of(at)).iterator());
    assertThat(mirrored("t")).containsExactly(Row.of(at));

    rows(table).append(List.of(Row.of(at.plusNanos(1))).iterator());
    refused("GET " + TABLES + "/t", "", 406, "more than 6 digits", "its own format");
  }

  @Test
  void whatCannotBeShownIsRefusedWithTheWayOut() throws IOException {
    create("variant", TableDefinition.of("delta", List.of(Column.of("v", Type.VARIANT))));
    refused("GET " + TABLES + "/variant", "", 406, "'v'", "its own format");

    Type struct = new Type.Struct(List.of(Column.of("b", Type.INT)));
    create(
        "dotted",
        TableDefinition.of("delta", List.of(Column.of("a.b", Type.INT), Column.of("a", struct))));
    refused("GET " + TABLES + "/dotted", "", 406, "a.b", "rename one", "its own format");

    TableInfo table = create("t", TableDefinition.of("delta", List.of(Column.of("n", Type.INT))));
    rows(table).append(List.of(Row.of(1)).iterator());
    Path file = parquetIn(table.location()).get(0);
    byte[] content = Files.readAllBytes(file);
    Files.writeString(file, "damaged beyond repair");
    refused("GET " + TABLES + "/t", "", 406, "not a Parquet file", "restore");
    Files.delete(file);
    refused("GET " + TABLES + "/t", "", 406, "is gone", "restore");
    Files.write(file, content);
    assertThat(mirrored("t")).containsExactly(Row.of(1));

    enlargeFirstFile(table);
    retype(table, Type.DOUBLE);
    refused("GET " + TABLES + "/t", "", 406, "stores the column 'n'", "512 MiB", "overwrite");
    rows(tarn.tables().load(table.name())).overwrite(List.of(Row.of(2.5)).iterator());
    assertThat(mirrored("t")).containsExactly(Row.of(2.5));
  }

  @Test
  void onlyPyIcebergBefore013IsSparedADoublePartition() {
    TableInfo table =
        create(
            "t",
            TableDefinition.of(
                    "delta", List.of(Column.of("n", Type.INT), Column.of("p", Type.DOUBLE)))
                .withLayout(Layout.partitionedBy(List.of("p"))));
    rows(table).append(List.of(Row.of(1, 9.9)).iterator());

    assertThat(Stream.of("PyIceberg/0.9.1", "PyIceberg/0.12.0", "PyIceberg/0.13.0", "Spark"))
        .map(agent -> server.call("GET " + TABLES + "/t", "", "User-Agent", agent))
        .map(answer -> answer.text("/metadata/partition-specs/0/fields/0/transform"))
        .containsExactly("void", "void", "identity", "identity");
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta", "paimon"})
  void changesAreRefusedNamingTheFormat(String format) {
    TableInfo table = create("t", format);
    String commit =
        "'requirements':[],'updates':[{'action':'set-properties','updates':{'gc.enabled':'true'}}]";
    String identifier = "{'namespace':['default'],'name':'t'}";
    String reason = "has the format " + format;

    refused("POST " + TABLES + "/t", "{" + commit + "}", 403, reason);
    refused(
        "POST /iceberg/v1/main/transactions/commit",
        "{'table-changes':[{'identifier':" + identifier + "," + commit + "}]}",
        403,
        reason);
    refused("DELETE " + TABLES + "/t", "", 403, reason);
    refused("DELETE " + TABLES + "/t?purgeRequested=true", "", 403, reason);
    refused(
        "POST /iceberg/v1/main/tables/rename",
        "{'source':" + identifier + ",'destination':{'namespace':['default'],'name':'u'}}",
        403,
        reason);
    String file = server.ok("GET " + TABLES + "/t").text("/metadata-location");
    refused(
        "POST /iceberg/v1/main/namespaces/default/register",
        "{'name':'u','metadata-location':'" + file + "'}",
        400,
        "_tarn_mirrors");
    assertThat(tarn.tables().load(table.name()).id()).isEqualTo(table.id());
  }

  @Test
  void mirrorsAreListedInOrderUnlessTheCatalogTurnsThemOff() {
    List<String> formats = List.of("paimon", "iceberg", "delta", "delta", "delta", "iceberg");
    for (int i = 0; i < formats.size(); i++) {
      create("t" + i, formats.get(i));
    }
    List<String> names = new ArrayList<>();
    String token = "";
    do {
      TestServer.Answer page = server.ok("GET " + TABLES + "?pageSize=2&pageToken=" + token);
      names.addAll(page.all("name"));
      token = page.json().path("next-page-token").textValue();
    } while (token != null);
    assertThat(names).containsExactly("t0", "t1", "t2", "t3", "t4", "t5");
    assertThat(server.call("HEAD " + TABLES + "/t0").status()).isEqualTo(204);

    server.ok(
        "PUT /api/metalakes/default/catalogs/main",
        "{'updates':[{'@type':'setProperty','property':'iceberg-mirrors','value':'false'}]}");

    assertThat(server.ok("GET " + TABLES).all("name")).containsExactly("t1", "t5");
    assertThat(server.call("HEAD " + TABLES + "/t0").status()).isEqualTo(404);
    refused("GET " + TABLES + "/t2", "", 404, "delta");
  }

  @Test
  void aMirrorTakesTheGrantsOfItsTable() {
    create("open", "delta");
    create("closed", "delta");
    TestServer ann = server.addUser("ann");
    server.grant(
        "ann", ObjectKind.CATALOG, "default.main", Privilege.USE_CATALOG, Privilege.USE_SCHEMA);
    server.grant("ann", ObjectKind.TABLE, "default.main.default.open", Privilege.SELECT_TABLE);

    assertThat(ann.ok("GET " + TABLES).all("name")).containsExactly("open");
    ann.ok("GET " + TABLES + "/open");
    assertThat(ann.call("GET " + TABLES + "/closed").status()).isEqualTo(403);
  }

  private TableInfo create(String name, String format) {
    return create(name, TableDefinition.of(format, COLUMNS).withLayout(BY_DAY));
  }

  private TableInfo create(String name, TableDefinition definition) {
    return tarn.tables().create(SCHEMA.child(name), definition);
  }

  private void retype(TableInfo table, Type type) {
    tarn.tables()
        .alter(table.name(), List.of(new ColumnChange.UpdateColumnType(List.of("n"), type)));
  }

  /** Has the log say that the file is larger than all that a mirror copies. */
  private static void enlargeFirstFile(TableInfo table) throws IOException {
    Path commit =
        Location.parse(table.location()).toPath().resolve("_delta_log/00000000000000000001.json");
    Files.writeString(
        commit, Files.readString(commit).replaceFirst("\"size\":\\d+", "\"size\":600000000"));
  }

  private void restart() {
    String token = server.token();
    server.close();
    server = new TestServer(folder.resolve("data"), Map.of("auth", "true")).as(token);
    tarn = server.tarn();
  }

  private TableRows rows(TableInfo table) {
    return tarn.rows(table);
  }

  private void refused(String request, String body, int status, String... phrases) {
    TestServer.Answer answer = server.call(request, body);
    assertThat(answer.text("/error/message")).contains(phrases);
    assertThat(answer.status()).isEqualTo(status);
  }

  private List<Row> mirrored(String name) {
    return MirrorReader.rows(server, tarn.tables().load(SCHEMA.child(name)));
  }

  private static List<Path> parquetIn(String location) throws IOException {
    try (Stream<Path> files = Files.walk(Location.parse(location).toPath())) {
      return files.filter(file -> file.toString().endsWith(".parquet")).toList();
    }
  }

  private static LocalDate day(long id) {
    return LocalDate.of(2030, 1, 1).plusDays(id % 2);
  }

  private static Row row(long id) {
    return Row.of(day(id), id, List.of("tag" + id));
  }
}
