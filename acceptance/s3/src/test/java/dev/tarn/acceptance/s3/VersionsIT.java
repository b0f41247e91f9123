package dev.tarn.acceptance.s3;

import static dev.tarn.acceptance.s3.TableContract.A1;
import static dev.tarn.acceptance.s3.TableContract.A2;
import static dev.tarn.acceptance.s3.TableContract.B3;
import static dev.tarn.acceptance.s3.TableContract.ID;
import static dev.tarn.acceptance.s3.TableContract.IN_A;
import static dev.tarn.acceptance.s3.TableContract.N;
import static dev.tarn.acceptance.s3.TableContract.PART;
import static dev.tarn.acceptance.s3.TestTable.drain;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.params.provider.EnumSource.Mode.EXCLUDE;

import dev.tarn.acceptance.Server;
import dev.tarn.acceptance.Shell;
import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.CatalogType;
import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.TableChange;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.AsOf;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.rows.TableRows.Version;
import dev.tarn.api.table.TableBuilder;
import dev.tarn.api.type.Type;
import dev.tarn.formats.rows.Tables;
import dev.tarn.formats.table.Operation;
import dev.tarn.formats.table.Removal;
import dev.tarn.formats.table.TableVersion;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.options.ExpireConfig;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.FileStoreTableFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is particular to each format's versions, with its own library at work beside Tarn. */
class VersionsIT {
  private static Server server;
  private static Tarn tarn;

  @TempDir Path scratch;

  @BeforeAll
  static void start(@TempDir Path home) {
    server = new Shell(home).serve();
    tarn = Tarn.connect(server.url());
  }

  @AfterAll
  static void stop() {
    if (server != null) {
      server.close();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aTimeMeansTheVersionThatWasCurrent(TableKind kind) {
    TestTable table = create(kind);
    long first = table.append(A1);
    long second = table.append(B3);
    Instant at = table.stored().history().get(0).at();

    assertThat(table.stored().version(AsOf.time(at)).number()).isEqualTo(second);
    assertThat(table.stored().version(AsOf.time(Instant.now())).number()).isEqualTo(second);
    assertThat(table.stored().version(AsOf.time(at.minusMillis(1))).number()).isEqualTo(first);
    isRefused(table, AsOf.time(Instant.EPOCH), "no version as old as 1970");
    isRefused(table, AsOf.time(at.plus(Duration.ofDays(1))), "is in the future");
    isRefused(table, AsOf.tag("nope"), "'nope'");
    isRefused(table, AsOf.version(77), "77");
  }

  @Test
  void anIcebergRollbackIsPartOfTheTimeline() throws IOException {
    TestTable table = create(TableKind.ICEBERG);
    IcebergLibrary engine = new IcebergLibrary(table);
    long first = table.append(A1);
    long abandoned = table.append(B3);
    Instant before = Instant.now();
    engine.change(it -> it.manageSnapshots().createTag("both", abandoned).commit());
    engine.change(it -> it.manageSnapshots().rollbackTo(first).commit());

    assertThat(table.stored().history())
        .extracting(Version::version, Version::current)
        .containsExactly(tuple(abandoned, false), tuple(first, true));
    assertThat(drain(table.stored().read(AsOf.time(Instant.now())))).containsExactly(A1);
    assertThat(drain(table.stored().read(AsOf.time(before)))).containsExactlyInAnyOrder(A1, B3);
    assertThat(drain(table.stored().read(AsOf.tag("main")))).containsExactly(A1);

    table.stored().restore(AsOf.tag("both"));
    assertThat(table.read()).containsExactlyInAnyOrder(A1, B3);
  }

  @ParameterizedTest
  @EnumSource(names = {"ICEBERG", "ICEBERG_V3"})
  void icebergsOwnExpiryLeavesRestoredFiles(TableKind kind) throws IOException {
    TestTable table = create(kind);
    IcebergLibrary engine = new IcebergLibrary(table);
    table.append(A1, A2);
    engine.deleteEqual(table.latest().files(IN_A).get(0), "id", 1);
    long good = table.latest().number();
    table.write(Removal.EVERYTHING, B3);
    table.stored().restore(AsOf.version(good));
    table.append(A1);

    engine.change(it -> it.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit());

    assertThat(table.stored().history()).hasSize(1);
    assertThat(engine.open(scratch).rows()).containsExactlyInAnyOrder(A1, A2);
    isRefused(table, AsOf.version(good), "expired");
  }

  @Test
  void aPaimonTagOutlivesItsSnapshot() {
    TestTable table = create(TableKind.PAIMON);
    long first = table.append(A1);
    paimon(table).createTag("good", first);
    paimon(table).createBranch("audit", "good");
    table.write(Removal.EVERYTHING, B3);
    expire(table, 1);

    isRefused(table, AsOf.version(first), "expired");
    assertThat(drain(table.stored().read(AsOf.tag("audit")))).containsExactly(A1);
    assertThat(drain(table.stored().read(AsOf.tag("good")))).containsExactly(A1);
    assertThatThrownBy(() -> table.stored().restore(AsOf.tag("audit")))
        .hasMessageContaining("is a branch");

    table.stored().restore(AsOf.tag("good"));
    paimon(table).deleteBranch("audit");
    paimon(table).deleteTag("good");
    assertThat(table.read()).containsExactly(A1);
  }

  /** Snapshots expire one at a time, so that each is at some point the oldest that is kept. */
  @ParameterizedTest
  @CsvSource({
    "PAIMON, file-index.bloom-filter.columns=id file-index.in-manifest-threshold=0b",
    "PAIMON, row-tracking.enabled=true",
    "KEYED_PAIMON, num-sorted-run.compaction-trigger=2",
    "KEYED_PAIMON, bucket=-1 dynamic-bucket.target-row-num=2",
    "KEYED_PAIMON, deletion-vectors.enabled=true",
    "KEYED_PAIMON, changelog-producer=lookup",
    "DELTA, delta.checkpointInterval=3 delta.enableRowTracking=true"
  })
  void randomWritesAndRestoresEndWithTheModelsRows(TableKind kind, String options)
      throws IOException {
    TestTable table = create(kind, options.split(" "));
    long position = tarn.activity().position();
    Random random = new Random(TableContract.SEED);
    Map<Long, List<Row>> model = new HashMap<>();
    List<Long> versions = new ArrayList<>();
    List<Row> rows = new ArrayList<>();
    for (int step = 0; step < 14; step++) {
      long version;
      if (step % 3 == 2) {
        long target = versions.get(random.nextInt(versions.size() - 1));
        version = table.stored().restore(AsOf.version(target)).version();
        rows = new ArrayList<>(model.get(target));
      } else {
        int id = random.nextInt(4);
        Row[] added = {Row.of(id, "a", step), Row.of(id + 1, "a", step), Row.of(id, "b", step)};
        boolean overwrites = random.nextInt(4) == 0;
        version = table.write(overwrites ? Removal.EVERYTHING : Removal.NOTHING, added);
        for (Row row : added) {
          rows.removeIf(old -> overwrites || (kind == TableKind.KEYED_PAIMON && sameKey(old, row)));
        }
        rows.addAll(List.of(added));
      }
      versions.add(version);
      model.put(version, List.copyOf(rows));
      assertThat(table.read()).as("step %s", step).containsExactlyInAnyOrderElementsOf(rows);
    }
    assertThat(tarn.activity().changes(position, 100).events()).hasSize(versions.size());
    for (int kept = table.stored().history().size(); kept > 0 && kind != TableKind.DELTA; kept--) {
      expire(table, kept);
    }
    assertThat(table.library().open(scratch).rows()).containsExactlyInAnyOrderElementsOf(rows);
  }

  @ParameterizedTest
  @EnumSource(mode = EXCLUDE, names = "CATALOG_MANAGED_DELTA")
  void restoredRowsTakeTodaysColumnsOrAreRefused(TableKind kind) throws IOException {
    TestTable table = create(kind);
    AsOf first = AsOf.version(table.append(A1));
    table.write(Removal.EVERYTHING, B3);
    table.alter(TableChange.renameColumn("n", "m"));
    table.alter(TableChange.updateColumnType("m", Type.LONG));
    table.alter(TableChange.addColumn("note", Type.STRING));

    table.stored().restore(first);
    assertThat(table.library().open(scratch).rows()).containsExactly(Row.of(1, "a", 10L, null));

    table.write(Removal.EVERYTHING);
    table.alter(TableChange.dropColumn("m"));
    List<String> remarks = new ArrayList<>();
    Tables.open(tarn, table.info(), remarks::add).restore(first);
    assertThat(table.read()).containsExactly(Row.of(1, "a", null));
    assertThat(remarks).singleElement().asString().contains("stay dropped: n.");

    table.write(Removal.EVERYTHING);
    table.alter(TableChange.addColumn("n", Type.INT));
    assertThatThrownBy(() -> table.stored().restore(first))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContainingAll("column n has been replaced", "--mode overwrite");
    assertThat(table.read()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(
      mode = EXCLUDE,
      names = {"KEYED_PAIMON", "ICEBERG_V3"})
  void rowsThatAChangeOnlyCopiesAreNotCounted(TableKind kind) throws IOException {
    TestTable table = create(kind);
    table.append(A1, A2, B3);
    TableVersion base = table.latest();

    table
        .stored()
        .write(
            Operation.UPDATE,
            new Removal.Files(base, base.files(IN_A), IN_A),
            writer -> {
              writer.addRows(List.of(A1, Row.of(2, "a", 21)).iterator());
              writer.countCopied(1);
            });

    assertThat(table.stored().history().get(0))
        .extracting(Version::operation, Version::rowsAdded, Version::rowsRemoved)
        .containsExactly("UPDATE", 1L, 1L);
  }

  @Test
  void aDeltaTablesOwnRulesHold() {
    TestTable table = create(TableKind.DELTA);
    AsOf first = AsOf.version(table.append(A1));
    table.write(Removal.EVERYTHING, B3);
    table.alter(Change.setProperty("delta.appendOnly", "true"));
    assertThatThrownBy(() -> table.stored().restore(first)).hasMessageContaining("append-only");

    table.alter(
        Change.setProperty("delta.appendOnly", "false"),
        Change.setProperty("delta.enableChangeDataFeed", "true"));
    table.stored().restore(first);

    assertThat(table.read()).containsExactly(A1);
    assertThat(table.stored().history()).extracting(Version::user).containsOnly("anonymous");
  }

  @ParameterizedTest
  @ValueSource(strings = {"iceberg", "paimon"})
  void aFederatedTableIsRestoredAndEachWriteIsLoggedOnce(String format) {
    Name catalog = Name.of("default", "far_" + format);
    Map<String, String> properties = new HashMap<>(Map.of("warehouse", scratch + "/warehouse"));
    properties.put("catalog-backend", format.equals("iceberg") ? "jdbc" : "filesystem");
    if (format.equals("iceberg")) {
      properties.put("uri", "jdbc:sqlite:" + scratch.resolve("catalog.db"));
    }
    tarn.catalogs()
        .create(
            catalog,
            new CatalogDefinition(
                CatalogType.RELATIONAL, "lakehouse-" + format, null, properties, null));
    tarn.schemas().create(catalog.child("db"), SchemaDefinition.empty());
    TableBuilder definition =
        format.equals("iceberg")
            ? TableKind.ICEBERG.define(List.of(ID, PART, N))
            : TableKind.KEYED_PAIMON
                .define(List.of(ID, PART, N))
                .option("deletion-vectors.enabled", "true");
    TableRows rows =
        tarn.rows(tarn.tables().create(catalog.child("db").child("t"), definition.build()));
    long position = tarn.activity().position();

    long first = rows.append(List.of(A1, A2).iterator()).version();
    rows.append(List.of(Row.of(1, "a", 11)).iterator());
    rows.restore(AsOf.version(first));

    assertThat(drain(rows.read())).containsExactlyInAnyOrder(A1, A2);
    assertThat(tarn.activity().changes(position, 100).events()).hasSize(3);
  }

  private static TestTable create(TableKind kind, String... options) {
    TableBuilder definition = kind.define(List.of(ID, PART, N), "part");
    Stream.of(options)
        .map(option -> option.split("=", 2))
        .forEach(option -> definition.option(option[0], option[1]));
    return kind.create(server, tarn, definition);
  }

  private static void isRefused(TestTable table, AsOf asOf, String reason) {
    assertThatThrownBy(() -> table.stored().read(asOf))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContainingAll(table.name.last(), reason);
    assertThatThrownBy(() -> table.stored().restore(asOf))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContainingAll(table.name.last(), reason);
  }

  private static boolean sameKey(Row one, Row other) {
    return one.get(0).equals(other.get(0)) && one.get(1).equals(other.get(1));
  }

  private static FileStoreTable paimon(TestTable table) {
    return FileStoreTableFactory.create(
        LocalFileIO.create(), new org.apache.paimon.fs.Path(table.folder.toLiteral()));
  }

  private static void expire(TestTable table, int kept) {
    paimon(table)
        .newExpireSnapshots()
        .config(ExpireConfig.builder().snapshotRetainMin(kept).snapshotRetainMax(kept).build())
        .expire();
  }
}
