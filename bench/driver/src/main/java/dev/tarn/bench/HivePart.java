package dev.tarn.bench;

import dev.tarn.bench.Report.Baseline;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.AddPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;

/**
 * Hive's own client against Tarn's endpoint and against a real Hive Metastore 4.
 *
 * @param partitions those of the large table. The small one has a tenth
 */
record HivePart(Rig rig, int warmup, int seconds, int partitions) {
  private static final String DATABASE = "bench";
  private static final int TABLES = 100;
  private static final int CONNECTIONS = 4;
  private static final int A_DAY = 100;
  private static final LocalDate FIRST_DAY = LocalDate.of(2030, 1, 1);

  /** One request, which checks its answer. */
  interface Call {
    void on(ThriftHiveMetastore.Client client) throws TException;
  }

  void run() throws IOException {
    int onSqlite = Server.freePort();
    int onPostgres = Server.freePort();
    try (Metastore metastore = new Metastore(rig.newFolder());
        Server tarn = rig.tarn(rig.newFolder(), "--hive_port", Integer.toString(onSqlite));
        EmbeddedPostgres postgres = EmbeddedPostgres.start();
        Server node =
            rig.tarn(
                rig.newFolder(),
                "--hive_port",
                Integer.toString(onPostgres),
                "--store",
                postgres.getJdbcUrl("postgres", "postgres"))) {
      int real = metastore.port();
      List.of(real, onSqlite, onPostgres).forEach(port -> connected(port, this::fill));
      Call load =
          client ->
              client.get_table_req(
                  new GetTableRequest(DATABASE, "t" + ThreadLocalRandom.current().nextInt(TABLES)));
      Baseline loads = new Baseline("Hive Metastore", rate(real, CONNECTIONS, load));
      Baseline days = new Baseline("Hive Metastore", rate(real, 1, oneDay("large", partitions)));
      for (int port : List.of(onSqlite, onPostgres)) {
        String store = port == onSqlite ? "" : ", on PostgreSQL";
        Report.atLeast(10, "`get_table`" + store, rate(port, CONNECTIONS, load), "/s", loads);
        double small = rate(port, 1, oneDay("small", partitions / 10));
        double large = rate(port, 1, oneDay("large", partitions));
        String work = "One day's partitions of %,d%s".formatted(partitions, store);
        Report.atLeast(5, work, large, "/s", days);
        Report.atMost(1.5, work, 1000 / large, " ms", new Baseline("of a tenth", 1000 / small));
      }
    }
  }

  private void fill(ThriftHiveMetastore.Client client) throws TException {
    client.create_database(new Database(DATABASE, null, null, Map.of()));
    for (int i = 0; i < TABLES; i++) {
      client.create_table(table("t" + i));
    }
    for (Map.Entry<String, Integer> size :
        Map.of("small", partitions / 10, "large", partitions).entrySet()) {
      String name = size.getKey();
      client.create_table(table(name));
      for (int day = 0; day < size.getValue() / A_DAY; day++) {
        List<Partition> batch = new ArrayList<>();
        for (int shop = 0; shop < A_DAY; shop++) {
          List<String> values = List.of(FIRST_DAY.plusDays(day).toString(), Integer.toString(shop));
          batch.add(
              new Partition(values, DATABASE, name, 0, 0, storage(), Map.of("numRows", "1000")));
        }
        client.add_partitions_req(new AddPartitionsRequest(DATABASE, name, batch, false));
      }
    }
  }

  private static Call oneDay(String table, int partitions) {
    return client -> {
      LocalDate day = FIRST_DAY.plusDays(ThreadLocalRandom.current().nextInt(partitions / A_DAY));
      int found =
          client
              .get_partitions_by_filter(DATABASE, table, "day = \"" + day + '"', (short) -1)
              .size();
      if (found != A_DAY) {
        throw new IllegalStateException("%s has %s partitions on %s".formatted(table, found, day));
      }
    };
  }

  /** The median of five rounds, in calls a second. */
  private double rate(int port, int connections, Call call) {
    round(port, connections, call, warmup);
    return IntStream.range(0, 5)
        .mapToDouble(round -> round(port, connections, call, seconds))
        .sorted()
        .toArray()[2];
  }

  private static double round(int port, int connections, Call call, int seconds) {
    LongAdder calls = new LongAdder();
    long start = System.nanoTime();
    Call repeated =
        client -> {
          while (System.nanoTime() - start < Duration.ofSeconds(seconds).toNanos()) {
            call.on(client);
            calls.increment();
          }
        };
    IntStream.range(0, connections)
        .mapToObj(
            each ->
                CompletableFuture.runAsync(
                    () -> connected(port, repeated), work -> new Thread(work).start()))
        .toList()
        .forEach(CompletableFuture::join);
    return calls.sum() / Rig.seconds(Duration.ofNanos(System.nanoTime() - start));
  }

  static void connected(int port, Call call) {
    try (TSocket socket = new TSocket("127.0.0.1", port)) {
      socket.open();
      call.on(new ThriftHiveMetastore.Client(new TBinaryProtocol(socket)));
    } catch (TException e) {
      throw new IllegalStateException(e);
    }
  }

  static Table table(String name) {
    List<FieldSchema> keys =
        List.of(new FieldSchema("day", "string", null), new FieldSchema("shop", "int", null));
    return new Table(
        name,
        DATABASE,
        "bench",
        0,
        0,
        0,
        storage(),
        keys,
        Map.of("EXTERNAL", "TRUE"),
        null,
        null,
        "EXTERNAL_TABLE");
  }

  private static StorageDescriptor storage() {
    String parquet = "org.apache.hadoop.hive.ql.io.parquet.";
    return new StorageDescriptor(
        IntStream.range(0, 10).mapToObj(i -> new FieldSchema("c" + i, "bigint", null)).toList(),
        null,
        parquet + "MapredParquetInputFormat",
        parquet + "MapredParquetOutputFormat",
        false,
        -1,
        new SerDeInfo(null, parquet + "serde.ParquetHiveSerDe", Map.of()),
        List.of(),
        List.of(),
        Map.of());
  }
}
