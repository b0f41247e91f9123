package dev.tarn.bench;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Tarn;
import dev.tarn.api.migration.ImportReport;
import dev.tarn.api.migration.ImportRequest;
import dev.tarn.bench.Report.Baseline;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.GetTablesRequest;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TException;

/**
 * An import from a real Hive Metastore 4, against reading the same tables with Hive's own client.
 */
record ImportPart(Rig rig, int tables) {

  private static final String DATABASE = "bench";
  private static final int BATCH = 300;

  void run() throws IOException {
    try (Metastore metastore = new Metastore(rig.newFolder())) {
      HivePart.connected(metastore.port(), this::fill);
      List<Double> times = Rig.medians(() -> timeImport(metastore), () -> timeRead(metastore));
      Report.atMost(
          2,
          "Importing %,d tables in 512 MB".formatted(tables),
          times.get(0),
          " s",
          new Baseline("reading them", times.get(1)));
    }
  }

  private void fill(ThriftHiveMetastore.Client client) throws TException {
    client.create_database(new Database(DATABASE, null, null, Map.of()));
    for (int i = 0; i < tables; i++) {
      Table table = HivePart.table("t" + i);
      table.setPartitionKeys(List.of());
      client.create_table(table);
    }
  }

  /** Into a server that has just started, so its code is as cold as at a first import. */
  private Duration timeImport(Metastore metastore) throws IOException {
    try (Server server = rig.tarn(rig.newFolder(), Map.of("TARN_JAVA_OPTS", "-Xmx512m"));
        Tarn tarn = Tarn.connect(server.url())) {
      long start = System.nanoTime();
      ImportReport report =
          tarn.migration()
              .importFrom(
                  ImportRequest.of(
                      "thrift://127.0.0.1:" + metastore.port(), Name.of("default", "lake")));
      Duration time = Duration.ofNanos(System.nanoTime() - start);
      requireAll(
          report.with(ImportReport.Outcome.CREATED).stream()
              .filter(item -> item.kind() == ObjectKind.TABLE)
              .count());
      return time;
    }
  }

  private Duration timeRead(Metastore metastore) {
    long start = System.nanoTime();
    HivePart.connected(
        metastore.port(),
        client -> {
          List<String> names = client.get_all_tables(DATABASE);
          long read = 0;
          for (int from = 0; from < names.size(); from += BATCH) {
            GetTablesRequest request = new GetTablesRequest(DATABASE);
            request.setTblNames(names.subList(from, Math.min(from + BATCH, names.size())));
            read += client.get_table_objects_by_name_req(request).getTablesSize();
          }
          requireAll(read);
        });
    return Duration.ofNanos(System.nanoTime() - start);
  }

  private void requireAll(long count) {
    if (count != tables) {
      throw new IllegalStateException("%s tables came, of %s".formatted(count, tables));
    }
  }
}
