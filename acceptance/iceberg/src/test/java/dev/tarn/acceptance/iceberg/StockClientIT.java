package dev.tarn.acceptance.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.acceptance.SharedServer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.avro.Avro;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableCommit;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.avro.DataWriter;
import org.apache.iceberg.data.avro.PlannedDataReader;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Iceberg's own client, writing real rows. */
class StockClientIT {
  @RegisterExtension static final SharedServer SERVER = new SharedServer();

  private static final Schema SCHEMA =
      new Schema(Types.NestedField.required(1, "id", Types.LongType.get()));

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void eightClientsAppendingAtOnceLoseNoRow(int formatVersion) throws Exception {
    int clients = 8;
    int appends = 5;
    TableIdentifier name = TableIdentifier.of("default", "busy" + formatVersion);
    try (RESTCatalog catalog = connect()) {
      catalog
          .buildTable(name, SCHEMA)
          .withProperties(
              Map.of(
                  "format-version",
                  "" + formatVersion,
                  "commit.retry.num-retries",
                  "200",
                  "commit.retry.min-wait-ms",
                  "5",
                  "commit.retry.max-wait-ms",
                  "200"))
          .create();
      CyclicBarrier start = new CyclicBarrier(clients);
      ExecutorService threads = Executors.newFixedThreadPool(clients);
      List<Callable<Void>> writers = new ArrayList<>();
      for (int i = 0; i < clients; i++) {
        long first = (long) i * appends;
        writers.add(
            () -> {
              try (RESTCatalog own = connect()) {
                Table table = own.loadTable(name);
                start.await();
                for (long id = first; id < first + appends; id++) {
                  table.newAppend().appendFile(fileOf(table, id)).commit();
                }
              }
              return null;
            });
      }
      for (Future<Void> writer : threads.invokeAll(writers)) {
        writer.get();
      }
      threads.shutdown();

      assertThat(ids(catalog.loadTable(name)))
          .containsExactlyInAnyOrderElementsOf(
              LongStream.range(0, clients * (long) appends).boxed().toList());
    }
  }

  @Test
  void aTransactionChangesBothTablesOrNeither() throws IOException {
    try (RESTCatalog catalog = connect()) {
      List<TableIdentifier> names =
          List.of(TableIdentifier.of("default", "debit"), TableIdentifier.of("default", "credit"));
      names.forEach(name -> catalog.createTable(name, SCHEMA));
      List<TableCommit> stale =
          List.of(appending(catalog, names.get(0), 1), appending(catalog, names.get(1), 1));
      catalog.commitTransaction(appending(catalog, names.get(1), 2));

      assertThatThrownBy(() -> catalog.commitTransaction(stale))
          .isInstanceOf(CommitFailedException.class);
      catalog.commitTransaction(
          appending(catalog, names.get(0), 3), appending(catalog, names.get(1), 3));

      assertThat(ids(catalog.loadTable(names.get(0)))).containsExactly(3L);
      assertThat(ids(catalog.loadTable(names.get(1)))).containsExactlyInAnyOrder(2L, 3L);
    }
  }

  @Test
  void nestedNamespacesHoldTablesOfTheirOwnAndAreNotDroppedWhileTheyDo() throws IOException {
    Namespace outer = Namespace.of("a b");
    Namespace inner = Namespace.of("a b", "c.d", "e+f/g");
    try (RESTCatalog catalog = connect()) {
      catalog.createNamespace(inner, new HashMap<>(Map.of("level", "3")));
      catalog.createTable(TableIdentifier.of(outer, "t"), SCHEMA);
      catalog.renameTable(TableIdentifier.of(outer, "t"), TableIdentifier.of(inner, "t"));

      assertThat(catalog.listNamespaces(outer)).containsExactly(Namespace.of("a b", "c.d"));
      assertThat(catalog.listNamespaces(Namespace.of("a b", "c.d"))).containsExactly(inner);
      assertThat(catalog.loadNamespaceMetadata(inner))
          .containsOnlyKeys("level", "location")
          .containsEntry("level", "3");
      assertThat(catalog.listTables(outer)).isEmpty();
      assertThat(catalog.listTables(inner)).containsExactly(TableIdentifier.of(inner, "t"));
      assertThatThrownBy(() -> catalog.dropNamespace(outer))
          .isInstanceOf(NamespaceNotEmptyException.class);
      assertThatThrownBy(() -> catalog.listNamespaces(Namespace.of("a b", "c")))
          .isInstanceOf(NoSuchNamespaceException.class);
    }
  }

  private static RESTCatalog connect() {
    RESTCatalog catalog = new RESTCatalog();
    catalog.setConf(new Configuration());
    catalog.initialize(
        "tarn",
        Map.of(
            "uri",
            SERVER.url() + "/iceberg",
            "snapshot-loading-mode",
            "refs",
            "rest-page-size",
            "1"));
    return catalog;
  }

  private static TableCommit appending(RESTCatalog catalog, TableIdentifier name, long id)
      throws IOException {
    Table table = catalog.loadTable(name);
    BaseTransaction transaction = (BaseTransaction) table.newTransaction();
    transaction.newAppend().appendFile(fileOf(table, id)).commit();
    return TableCommit.create(name, transaction.startMetadata(), transaction.currentMetadata());
  }

  private static DataFile fileOf(Table table, long id) throws IOException {
    org.apache.iceberg.io.DataWriter<Record> writer =
        Avro.writeData(
                table
                    .io()
                    .newOutputFile(
                        table.locationProvider().newDataLocation(UUID.randomUUID() + ".avro")))
            .forTable(table)
            .createWriterFunc(DataWriter::create)
            .build();
    try (writer) {
      writer.write(GenericRecord.create(SCHEMA).copy("id", id));
    }
    return writer.toDataFile();
  }

  private static List<Long> ids(Table table) throws IOException {
    List<Long> ids = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
      for (FileScanTask task : tasks) {
        try (CloseableIterable<Record> rows =
            Avro.read(table.io().newInputFile(task.file()))
                .project(SCHEMA)
                .createResolvingReader(PlannedDataReader::create)
                .build()) {
          rows.forEach(row -> ids.add(row.get(0, Long.class)));
        }
      }
    }
    return ids;
  }
}
