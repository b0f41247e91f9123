package dev.tarn.acceptance.providers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.Change;
import dev.tarn.api.ColumnChange;
import dev.tarn.api.Name;
import dev.tarn.api.ViewChange;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.NotEmptyException;
import dev.tarn.api.error.SourceException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.Representation;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.api.view.ViewInfo;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.hive.HiveCatalog;
import org.apache.paimon.jdbc.JdbcCatalog;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class PaimonIT {
  @Nested
  class OnFiles extends Contract {
    OnFiles() {
      super("filesystem");
    }

    @Test
    void theCommandLineLoadsAFileIntoATableOfTheCatalogsOwnFormat() throws Exception {
      Path rows =
          Files.writeString(SharedServers.folder("input").resolve("rows.csv"), "city\nOslo\n");
      SharedServers.SHELL
          .run("tarn table create %s --from %s".formatted(schema.child("cities").display(), rows))
          .succeeded();

      assertThat(
              own()
                  .getTable(Identifier.create(schema.last(), "cities"))
                  .latestSnapshot()
                  .orElseThrow()
                  .totalRecordCount())
          .isEqualTo(1);
    }

    @Test
    void aDropNeverDeletesAFolderThatTablesMayShare() throws Exception {
      Path shared = SharedServers.folder("shared");
      Identifier orders = ordersWithARow();
      own()
          .alterTable(
              orders,
              SchemaChange.setOption("data-file.external-paths", "file://" + shared),
              false);
      own().alterTable(orders, SchemaChange.removeOption("data-file.external-paths"), false);

      assertRefused(() -> tarn.tables().purge(schema.child("orders")));
      assertRefused(() -> tarn.schemas().drop(schema, true));

      assertThat(shared).exists();
      own().dropTable(orders, false);
    }

    @Test
    void aTablesFilesGoOnlyWhenThatIsAskedFor() {
      TableInfo orders = create("orders", Column.of("n", Type.INT));
      assertRefused(() -> tarn.tables().drop(orders.name()));
      assertRefused(
          () ->
              tarn.tables()
                  .alter(
                      orders.name(),
                      List.of(
                          Change.setProperty(
                              "data-file.external-paths",
                              "file://" + SharedServers.folder("elsewhere")))));
      assertRefused(() -> create("../outside", Column.of("n", Type.INT)));

      tarn.tables().purge(orders.name());
      assertThat(Path.of(URI.create(orders.location()))).doesNotExist();
    }
  }

  @Nested
  class OnJdbc extends Contract {
    OnJdbc() {
      super("jdbc");
    }

    @Test
    void aCommitWaitsForTheLockThatOtherClientsTake() throws Exception {
      CatalogDefinition locking =
          Definitions.with(definition, "gravitino.bypass.lock.enabled", "true");
      assertHonoursLock(((JdbcCatalog) PaimonPeer.behind(locking).catalog())::runWithLock);
    }

    @Test
    void aViewOutlivesAReplaceThatTheDatabaseRefuses() throws Exception {
      Name answer = tarn.views().create(schema.child("answer"), view("query", "SELECT 1")).name();
      try (Connection database =
              DriverManager.getConnection(
                  definition.properties().get("uri"), SqlService.USER, SqlService.PASSWORD);
          Statement statement = database.createStatement()) {
        statement.execute(
            "ALTER TABLE paimon_views ADD CONSTRAINT full_up CHECK (false) NOT VALID");
        try {
          assertThatThrownBy(
                  () ->
                      tarn.views()
                          .alter(
                              answer,
                              List.of(
                                  new ViewChange.ReplaceView(
                                      view("query", "SELECT 2").query(), null))))
              .isInstanceOf(SourceException.class);
        } finally {
          statement.execute("ALTER TABLE paimon_views DROP CONSTRAINT full_up");
        }
      }

      assertThat(peer.views(schema.last())).isEqualTo(Map.of("answer", "SELECT 1"));
    }

    @Test
    void aViewKeepsItsDialectsAndDefaults() throws Exception {
      Query first =
          Query.of(
                  List.of(Column.of("one", Type.INT)),
                  List.of(
                      new Representation("query", "SELECT 1"),
                      new Representation("flink", "SELECT 2")))
              .withDefaults("main", List.of("sales"));
      Name answer =
          tarn.views()
              .create(schema.child("answer"), new ViewDefinition(first, null, Map.of()))
              .name();
      ViewInfo altered =
          tarn.views()
              .alter(
                  answer,
                  List.of(
                      new ViewChange.SetRepresentation(new Representation("spark", "SELECT 3")),
                      new ViewChange.RemoveRepresentation("flink")));

      assertThat(altered.query().defaultCatalog()).isEqualTo("main");
      assertThat(altered.query().defaultSchema()).containsExactly("sales");
      assertThat(own().getView(Identifier.create(schema.last(), "answer")).dialects())
          .isEqualTo(Map.of("spark", "SELECT 3"));
    }
  }

  @Nested
  class OnHive extends Contract {
    OnHive() {
      super("hive");
    }

    @Test
    void aPurgeDeletesTheFolderUnlessTheTableWasGivenOne() throws Exception {
      ordersWithARow();
      Name orders = schema.child("orders");
      Path managed = Path.of(URI.create(tarn.tables().load(orders).location()));
      tarn.tables().purge(orders);
      assertThat(managed).doesNotExist();

      Path given = SharedServers.folder("given");
      Path stray = Files.writeString(given.resolve("a.parquet"), "rows");
      TableDefinition placed =
          TableDefinition.of("paimon", List.of(Column.of("n", Type.INT)))
              .withLocation(given.toString());
      assertThatThrownBy(() -> tarn.tables().create(orders, placed))
          .hasMessageContaining("a.parquet");
      Files.delete(stray);
      tarn.tables().create(orders, placed);
      tarn.tables().purge(orders);
      assertThat(given).isNotEmptyDirectory();
    }

    @Test
    void aCommitWaitsForTheLockThatOtherClientsTake() throws Exception {
      tarn.catalogs()
          .alter(catalog, List.of(Change.setProperty("gravitino.bypass.lock.enabled", "true")));
      CatalogDefinition locking =
          Definitions.with(definition, "gravitino.bypass.lock.enabled", "true");
      assertHonoursLock(((HiveCatalog) PaimonPeer.behind(locking).catalog())::runWithLock);
    }

    @Test
    void aReplaceThatTheMetastoreRefusesLeavesTheRows() throws Exception {
      Identifier orders = ordersWithARow();
      Schema dates = Schema.newBuilder().column("day", DataTypes.DATE()).build();

      assertThatThrownBy(
              () -> PaimonPeer.through(catalog).catalog().replaceTable(orders, dates, false))
          .hasMessageContaining("metastore refuses");

      assertThat(numbers(own().getTable(orders))).containsExactly(1);
    }

    @Test
    void aMetastoreThatListsATablesPartitionsHearsOfNewOnes() throws Exception {
      own()
          .createTable(
              Identifier.create(schema.last(), "orders"),
              Schema.newBuilder()
                  .column("n", DataTypes.INT())
                  .column("shop", DataTypes.STRING())
                  .partitionKeys("shop")
                  .option("metastore.partitioned-table", "true")
                  .build(),
              false);

      tarn.rows(tarn.tables().load(schema.child("orders")))
          .append(List.of(Row.of(1, "north")).iterator());

      HivePeer hive = new HivePeer(SharedServers.METASTORE.client());
      assertThat(hive.client().listPartitionNames(schema.last(), "orders", (short) -1))
          .containsExactly("shop=north");
      hive.close();
    }

    @Test
    void aCascadeLeavesHivesOwnTablesAlone() throws Exception {
      HivePeer hive = new HivePeer(SharedServers.METASTORE.client());
      hive.createMember(schema.last(), "theirs", "n");

      assertThat(tableNames()).isEmpty();
      assertThatThrownBy(() -> tarn.schemas().drop(schema, true))
          .isInstanceOf(NotEmptyException.class);
      assertThat(hive.members(schema.last())).containsExactly("theirs");
      hive.client().dropTable(schema.last(), "theirs");
      hive.close();
    }
  }

  @Nested
  class OnRest extends Contract {
    OnRest() {
      super("rest");
    }

    @Test
    void aViewThatACutShortReplaceSetAsideGetsItsNameBack() throws Exception {
      peer.createView(schema.last(), "answer__tarn_old", "SELECT 1");
      peer.createView(schema.last(), "answer__tarn_new", "SELECT 2");

      assertThat(viewNames()).containsExactly("answer");
      assertThat(peer.views(schema.last())).isEqualTo(Map.of("answer", "SELECT 1"));
    }
  }

  abstract static class Contract extends ProviderContract {
    private final String backend;

    Contract(String backend) {
      this.backend = backend;
    }

    @Override
    CatalogDefinition define() {
      return Definitions.lakehouse("paimon", backend);
    }

    @Override
    Peer connect() {
      return PaimonPeer.behind(definition);
    }

    @Override
    Set<Feature> features() {
      Set<Feature> features =
          EnumSet.complementOf(
              EnumSet.of(Feature.NESTED_SCHEMAS, Feature.PARTITION_LISTS, Feature.TOPICS));
      if (backend.equals("filesystem")) {
        features.removeAll(Set.of(Feature.LOADING_VIEWS, Feature.WRITING_VIEWS));
      }
      return features;
    }

    @Override
    Map<Type, String> types() {
      return Map.of(
          Type.LONG,
          "BIGINT",
          Type.STRING,
          "STRING",
          Type.TIMESTAMP,
          "TIMESTAMP(6) WITH LOCAL TIME ZONE",
          new Type.Temporal(Type.Kind.TIMESTAMP_NTZ, 3),
          "TIMESTAMP(3)",
          Type.decimal(10, 2),
          "DECIMAL(10, 2)",
          Type.array(Type.DATE),
          "ARRAY<DATE>");
    }

    @Override
    String dialect() {
      return "query";
    }

    @Test
    void aRestClientAndTheBackendsOwnWorkOnOneTable() throws Exception {
      PaimonPeer rest = PaimonPeer.through(catalog);
      Identifier orders = Identifier.create(schema.last(), "orders");
      rest.createMember(schema.last(), "orders", "n");
      append(rest.catalog().getTable(orders), 1);
      append(own().getTable(orders), 2);
      append(rest.catalog().getTable(orders), 3);
      rest.catalog().alterTable(orders, SchemaChange.addColumn("note", DataTypes.STRING()), false);

      assertThat(rest.members(schema.last())).containsExactly("orders");
      assertThat(seen("orders").names()).containsExactly("n", "note");
      assertThat(numbers(own().getTable(orders))).containsExactlyInAnyOrder(1, 2, 3);
      assertThat(numbers(rest.catalog().getTable(orders))).containsExactlyInAnyOrder(1, 2, 3);

      rest.catalog().dropTable(orders, false);
      assertThat(peer.members(schema.last())).isEmpty();
    }

    @Test
    void aReplaceIsWholeOrNothingAndNoTypeNarrows() throws Exception {
      Identifier orders = ordersWithARow();
      Catalog rest = PaimonPeer.through(catalog).catalog();

      assertThatThrownBy(
              () ->
                  rest.alterTable(
                      orders, SchemaChange.updateColumnType("n", DataTypes.TINYINT()), false))
          .hasMessageContaining("stored values");
      assertRefused(
          () ->
              tarn.tables()
                  .alter(
                      schema.child("orders"),
                      List.of(new ColumnChange.UpdateColumnType(List.of("n"), Type.FLOAT))));
      Schema invalid =
          Schema.newBuilder()
              .column("m", DataTypes.INT())
              .option("scan.fallback-branch", "absent")
              .build();
      assertThatThrownBy(() -> rest.replaceTable(orders, invalid, false))
          .hasMessageContaining("absent");
      assertThat(numbers(own().getTable(orders))).containsExactly(1);

      rest.replaceTable(orders, Schema.newBuilder().column("m", DataTypes.BIGINT()).build(), false);
      assertThat(seen("orders").names()).containsExactly("m");
      assertThat(numbers(own().getTable(orders))).isEmpty();
    }

    /** A catalog's own way to work under a table's lock. */
    interface Lock {
      Object runWithLock(Identifier table, Callable<Object> work) throws Exception;
    }

    /** Neither a REST client nor Tarn's own writer commits while another client holds the lock. */
    void assertHonoursLock(Lock lock) throws Exception {
      Identifier orders = ordersWithARow();
      own().alterTable(orders, SchemaChange.setOption("commit.max-retries", "0"), false);
      tarn.catalogs()
          .alter(
              catalog,
              List.of(Change.setProperty("gravitino.bypass.lock-acquire-timeout", "200 ms")));
      Table served = PaimonPeer.through(catalog).catalog().getTable(orders);
      TableRows rows = tarn.rows(tarn.tables().load(schema.child("orders")));

      lock.runWithLock(
          orders,
          () -> {
            assertThatThrownBy(() -> append(served, 2)).hasMessageContaining("Commit failed");
            return assertThatThrownBy(() -> rows.append(List.of(Row.of(3)).iterator()))
                .isInstanceOf(ConflictException.class);
          });
      append(served, 4);
      rows.append(List.of(Row.of(5)).iterator());

      assertThat(numbers(own().getTable(orders))).containsExactlyInAnyOrder(1, 4, 5);
    }

    Identifier ordersWithARow() throws Exception {
      Identifier orders = Identifier.create(schema.last(), "orders");
      peer.createMember(schema.last(), "orders", "n");
      append(own().getTable(orders), 1);
      return orders;
    }

    Catalog own() {
      return ((PaimonPeer) peer).catalog();
    }

    private static void append(Table table, int number) throws Exception {
      BatchWriteBuilder builder = table.newBatchWriteBuilder();
      try (BatchTableWrite write = builder.newWrite();
          BatchTableCommit commit = builder.newCommit()) {
        write.write(GenericRow.of(number));
        commit.commit(write.prepareCommit());
      }
    }

    static List<Integer> numbers(Table table) throws IOException {
      ReadBuilder builder = table.newReadBuilder();
      List<Integer> numbers = new ArrayList<>();
      builder
          .newRead()
          .createReader(builder.newScan().plan())
          .forEachRemaining(row -> numbers.add(row.getInt(0)));
      return numbers;
    }
  }
}
