package dev.tarn.acceptance.maintenance;

import static dev.tarn.acceptance.maintenance.TestTable.rows;
import static dev.tarn.acceptance.maintenance.Vacuuming.ERASE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.acceptance.Server;
import dev.tarn.api.maintenance.Analyze;
import dev.tarn.api.maintenance.Optimize;
import dev.tarn.api.rows.Row;
import dev.tarn.api.table.TableBuilder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** After DELETE, optimize and a forced vacuum, the deleted values are in no file. */
class ErasureIT {
  @RegisterExtension static final Lake LAKE = new Lake();

  private final Instant start = Instant.now().minusSeconds(1);

  @ParameterizedTest
  @EnumSource(TableKind.class)
  void leavesNoTraceOfADeletedRow(TableKind kind) throws IOException, SQLException {
    // It sorts last and is short, so that it is the upper bound wherever bounds are kept.
    String marker = "zz" + UUID.randomUUID().toString().substring(0, 8);
    TableBuilder definition = kind.define("part");
    switch (kind) {
      case DELTA ->
          definition
              .option("delta.enableChangeDataFeed", "true")
              .option("delta.checkpointInterval", "2");
      case ICEBERG -> definition.option("write.summary.partition-limit", "10");
      case KEYED_PAIMON -> definition.option("changelog-producer", "input");
      case CATALOG_MANAGED_DELTA, ICEBERG_V3, PAIMON -> {}
    }
    TestTable table = LAKE.create(Lake.Store.DISK, kind, definition);
    table.append(rows(0, 4));
    table.append(List.of(Row.of(100, marker, marker), Row.of(101, "odd", marker)));
    table.run(Analyze.DEFAULT);
    load(table);
    table.append(rows(4, 6));
    assertThat(holding(marker)).hasSizeGreaterThan(3);

    table.sql("DELETE FROM $t WHERE note = '" + marker + "'");
    table.run(Optimize.DEFAULT);
    load(table);
    table.run(ERASE);

    assertThat(holding(marker)).isEmpty();
    assertThat(table.read()).containsExactlyInAnyOrderElementsOf(rows(0, 6));
    assertThat(load(table).status()).isEqualTo(200);
    assertThat(holding(marker)).isEmpty();
  }

  /** Loads a table as Iceberg, which brings its mirror up to date. */
  private static Server.Answer load(TestTable table) {
    return table.server.get("/iceberg/v1/main/namespaces/default/tables/" + table.name.last());
  }

  /** Searches the whole data folder: the tables, their mirrors and the store. */
  private List<Path> holding(String marker) throws IOException, SQLException {
    List<Path> found = new ArrayList<>();
    try (Stream<Path> files = Files.walk(LAKE.shell().data());
        Connection duckDb = DriverManager.getConnection("jdbc:duckdb:")) {
      for (Path file : files.toList()) {
        if (file.toString().contains(marker)
            || (isSearched(file) && contents(file, duckDb).contains(marker))) {
          found.add(file);
        }
      }
    }
    return found;
  }

  /** Other tests leave damaged files behind. */
  private boolean isSearched(Path file) throws IOException {
    return Files.isRegularFile(file)
        && !Files.getLastModifiedTime(file).toInstant().isBefore(start);
  }

  private static String contents(Path file, Connection duckDb) throws IOException, SQLException {
    byte[] bytes = Files.readAllBytes(file);
    StringBuilder text = new StringBuilder(new String(bytes, ISO_8859_1));
    if (text.indexOf("PAR1") == 0) {
      try (Statement statement = duckDb.createStatement();
          ResultSet rows =
              statement.executeQuery(
                  "SELECT t::VARCHAR FROM read_parquet('%s', hive_partitioning = false) t"
                      .formatted(file))) {
        while (rows.next()) {
          text.append(rows.getString(1));
        }
      }
    } else if (text.indexOf("Obj\1") == 0) {
      try (DataFileStream<Object> blocks =
          new DataFileStream<>(new ByteArrayInputStream(bytes), new GenericDatumReader<>())) {
        while (blocks.hasNext()) {
          text.append(ISO_8859_1.decode(blocks.nextBlock()));
        }
      }
    }
    return text.toString();
  }
}
