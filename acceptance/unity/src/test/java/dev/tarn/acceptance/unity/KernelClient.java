package dev.tarn.acceptance.unity;

import io.delta.kernel.DataWriteContext;
import io.delta.kernel.Operation;
import io.delta.kernel.Scan;
import io.delta.kernel.Snapshot;
import io.delta.kernel.Transaction;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.defaults.internal.data.DefaultColumnarBatch;
import io.delta.kernel.defaults.internal.data.vector.DefaultLongVector;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.data.ScanStateRow;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.unitycatalog.UCCatalogManagedClient;
import io.delta.kernel.unitycatalog.UCTableIdentifier;
import io.delta.kernel.utils.CloseableIterable;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.storage.commit.TableIdentifier;
import io.delta.storage.commit.uccommitcoordinator.UCClient;
import io.delta.storage.commit.uccommitcoordinator.UCDeltaModels;
import io.delta.storage.commit.uccommitcoordinator.UCDeltaTokenBasedRestClient;
import io.delta.storage.commit.uccommitcoordinator.UCTokenBasedRestClient;
import io.unitycatalog.client.auth.TokenProvider;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/**
 * Delta Kernel with its own Unity committer, on tables of one column of numbers. It publishes only
 * when told to.
 */
final class KernelClient {
  private static final StructType SCHEMA = new StructType().add("id", LongType.LONG);
  private static final Engine ENGINE = DefaultEngine.create(new Configuration());

  private final UCDeltaTokenBasedRestClient delta;
  private final UCCatalogManagedClient catalog;

  enum Api {
    CLASSIC,
    DELTA_V1
  }

  record Table(String name, String id, String location) {
    UCTableIdentifier identifier() {
      return new UCTableIdentifier("main", "default", name);
    }

    String fullName() {
      return "main.default." + name;
    }
  }

  KernelClient(String url, Api api) {
    delta =
        new UCDeltaTokenBasedRestClient(
            Map.of(
                "uri",
                url,
                "auth.type",
                "static",
                "auth.token",
                "unchecked",
                "credentialVending.enabled",
                "false"),
            Configuration::new);
    UCClient client =
        api == Api.DELTA_V1
            ? delta
            : new UCTokenBasedRestClient(
                url,
                TokenProvider.create(Map.of("type", "static", "token", "unchecked")),
                Map.of());
    catalog = new UCCatalogManagedClient(client);
  }

  Table create(String name, Map<String, String> properties) throws IOException {
    UCDeltaModels.StagingTableInfo staged =
        delta.createStagingTable(new TableIdentifier(new String[] {"main", "default"}, name));
    Table table = new Table(name, staged.getTableId().toString(), staged.getLocation());
    Map<String, String> all = new HashMap<>(staged.getRequiredProperties());
    all.putAll(properties);
    catalog
        .buildCreateTableTransaction(
            table.id(), table.location(), SCHEMA, "test", table.identifier())
        .withTableProperties(all)
        .build(ENGINE)
        .commit(ENGINE, CloseableIterable.emptyIterable());
    return table;
  }

  long append(Table table, long... ids) throws IOException {
    Transaction transaction =
        load(table).buildUpdateTableTransaction("test", Operation.WRITE).build(ENGINE);
    Row state = transaction.getTransactionState(ENGINE);
    ColumnVector[] columns = {
      new DefaultLongVector(LongType.LONG, ids.length, Optional.empty(), ids)
    };
    FilteredColumnarBatch rows =
        new FilteredColumnarBatch(
            new DefaultColumnarBatch(ids.length, SCHEMA, columns), Optional.empty());
    DataWriteContext context = Transaction.getWriteContext(ENGINE, state, Map.of());
    var files =
        ENGINE
            .getParquetHandler()
            .writeParquetFiles(
                context.getTargetDirectory(),
                Transaction.transformLogicalData(
                    ENGINE, state, Utils.singletonCloseableIterator(rows), Map.of()),
                context.getStatisticsColumns());
    return transaction
        .commit(
            ENGINE,
            CloseableIterable.inMemoryIterable(
                Transaction.generateAppendActions(ENGINE, state, files, context)))
        .getVersion();
  }

  void publish(Table table) {
    load(table).publish(ENGINE);
  }

  List<Long> read(Table table) throws IOException {
    Scan scan = load(table).getScanBuilder().build();
    Row state = scan.getScanState(ENGINE);
    List<Long> ids = new ArrayList<>();
    for (Row file : rowsOf(scan.getScanFiles(ENGINE))) {
      var data =
          ENGINE
              .getParquetHandler()
              .readParquetFiles(
                  Utils.singletonCloseableIterator(InternalScanFileUtils.getAddFileStatus(file)),
                  ScanStateRow.getPhysicalDataReadSchema(state),
                  Optional.empty())
              .map(FileReadResult::getData);
      rowsOf(Scan.transformPhysicalData(ENGINE, state, file, data))
          .forEach(row -> ids.add(row.getLong(0)));
    }
    return ids;
  }

  Snapshot load(Table table) {
    return catalog.loadSnapshot(
        ENGINE,
        table.id(),
        table.location(),
        table.identifier(),
        Optional.empty(),
        Optional.empty());
  }

  private static List<Row> rowsOf(CloseableIterator<FilteredColumnarBatch> batches) {
    return batches.toInMemoryList().stream()
        .flatMap(batch -> batch.getRows().toInMemoryList().stream())
        .toList();
  }
}
