package dev.tarn.acceptance.providers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.hive.HiveCatalog;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Iceberg's HiveCatalog against Tarn's endpoint, beside its REST client on the same tables. */
class HiveCatalogIT {
  private static final Schema SCHEMA =
      new Schema(Types.NestedField.optional(1, "id", Types.IntegerType.get()));
  private static final int COMMITS = 8;

  private final Namespace namespace = Namespace.of(SharedServers.fresh("lake"));
  private final TableIdentifier events = TableIdentifier.of(namespace, "events");
  private final HiveCatalog hive = new HiveCatalog();
  private final RESTCatalog rest = new RESTCatalog();

  @BeforeEach
  void connect() {
    hive.setConf(new Configuration());
    hive.initialize(
        "hive",
        Map.of(
            "uri",
            SharedServers.ENDPOINT.uri(),
            "warehouse",
            "file:" + SharedServers.folder("warehouse")));
    rest.setConf(new Configuration());
    rest.initialize(
        "rest", Map.of("uri", SharedServers.ENDPOINT.url() + "/iceberg", "warehouse", "main"));
    hive.createNamespace(namespace);
  }

  @AfterEach
  void close() throws IOException {
    hive.listTables(namespace).forEach(hive::dropTable);
    hive.dropNamespace(namespace);
    hive.close();
    rest.close();
  }

  @Test
  void aTableLivesItsWholeLife() {
    TableIdentifier draft = TableIdentifier.of(namespace, "draft");
    Table table = hive.createTable(draft, SCHEMA);
    append(table, "first");
    table.updateSchema().addColumn("note", Types.StringType.get()).commit();
    hive.renameTable(draft, events);

    assertThat(hive.listTables(namespace)).containsExactly(events);
    assertThat(rest.loadTable(events).schema().findField("note")).isNotNull();
    assertThat(filesOf(rest.loadTable(events))).isEqualTo("1");
    assertThatThrownBy(() -> hive.createTable(events, SCHEMA))
        .isInstanceOf(AlreadyExistsException.class);
    assertThatThrownBy(() -> hive.dropNamespace(namespace))
        .isInstanceOf(NamespaceNotEmptyException.class);

    Transaction replacement = hive.buildTable(events, SCHEMA).replaceTransaction();
    append(replacement.table(), "second");
    replacement.commitTransaction();
    assertThat(rest.loadTable(events).schema().findField("note")).isNull();

    assertThat(hive.dropTable(events, false)).isTrue();
    assertThat(hive.createTable(draft, SCHEMA).currentSnapshot()).isNull();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void writersOnBothProtocolsLoseNoCommit(boolean locks) throws Exception {
    rest.createTable(
        events,
        SCHEMA,
        PartitionSpec.unpartitioned(),
        Map.of(
            "engine.hive.lock-enabled", Boolean.toString(locks),
            "commit.retry.num-retries", "1000",
            "commit.retry.min-wait-ms", "1",
            "commit.retry.max-wait-ms", "50"));
    List<Table> writers =
        List.of(
            hive.loadTable(events),
            hive.loadTable(events),
            rest.loadTable(events),
            rest.loadTable(events));
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      List<Future<?>> running = new ArrayList<>();
      for (Table writer : writers) {
        running.add(
            threads.submit(
                () ->
                    IntStream.range(0, COMMITS)
                        .forEach(i -> append(writer, UUID.randomUUID().toString()))));
      }
      for (Future<?> each : running) {
        each.get();
      }
    } finally {
      threads.shutdownNow();
    }

    assertThat(filesOf(hive.loadTable(events)))
        .isEqualTo(Integer.toString(writers.size() * COMMITS));
    assertThat(rest.loadTable(events).snapshots()).hasSize(writers.size() * COMMITS);
  }

  private static void append(Table table, String file) {
    table
        .newFastAppend()
        .appendFile(
            DataFiles.builder(table.spec())
                .withPath(table.location() + "/data/" + file + ".parquet")
                .withFileSizeInBytes(1)
                .withRecordCount(1)
                .build())
        .commit();
  }

  private static String filesOf(Table table) {
    return table.currentSnapshot().summary().get("total-data-files");
  }
}
