package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.rows.ParquetFiles;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.engine.Bulk;
import dev.tarn.engine.Loader;
import dev.tarn.engine.input.InputFiles;
import dev.tarn.engine.input.InputOptions;
import dev.tarn.engine.progress.Observer;
import dev.tarn.formats.rows.StoredTable;
import dev.tarn.formats.rows.Tables;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.TableVersion;
import dev.tarn.server.Settings;
import dev.tarn.server.TarnServer;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Tables of each format are written both ways, changed, written again, and read back. With {@code
 * -Dtarn.tables=FOLDER} they stay there, for the suites that have other programs read them.
 */
class RandomTablesTest {
  private static final List<String> FORMATS = List.of("delta", "iceberg", "paimon");
  private static final int ROWS_PER_WRITE = 6;
  private static final Observer QUIET = remark -> {};

  /** Its tables get every kind of change, and have no value that a bulk load declines. */
  private static final int FIRST_SEED = 3;

  private static final Set<String> writtenInBulk = new HashSet<>();
  private static Path folder;
  private static TarnServer server;
  private static Tarn tarn;

  @BeforeAll
  static void serve(@TempDir Path temporary) {
    folder = Path.of(System.getProperty("tarn.tables", temporary.toString()));
    Map<String, String> flags = Map.of("data", folder.resolve("data").toString(), "port", "0");
    server = TarnServer.start(Settings.load(null, Map.of(), flags));
    tarn = Tarn.connect(server.url());
  }

  @AfterAll
  static void stop() {
    tarn.close();
    server.close();
    assertThat(writtenInBulk).containsAll(FORMATS);
  }

  static Stream<RandomTable> tables() {
    return IntStream.range(FIRST_SEED, FIRST_SEED + Integer.getInteger("tarn.seeds", 1))
        .boxed()
        .flatMap(seed -> FORMATS.stream().map(format -> new RandomTable(format, seed)));
  }

  @ParameterizedTest
  @MethodSource("tables")
  void everyValueComesBack(RandomTable model, @TempDir Path inputs) throws IOException {
    Name name = Name.of("default", "main", "default", model.toString());
    TableInfo table = tarn.tables().create(name, model.definition());
    write(model, table, Bulk.NEVER, true, inputs);
    write(model, table, BulkRig.ALWAYS, false, inputs);
    table = tarn.tables().alter(name, model.evolve());
    write(model, table, BulkRig.ALWAYS, true, inputs);
    write(model, table, Bulk.NEVER, false, inputs);

    table = tarn.tables().load(name);
    StoredTable stored = Tables.open(tarn, table);
    TableVersion latest = stored.version(null);
    assertThat(all(stored.read())).containsExactlyInAnyOrderElementsOf(model.rows());
    List<RowFilter> filters = RowFilter.of(model);
    int id = model.columns.stream().map(Column::name).toList().indexOf("id");
    for (RowFilter filter : filters) {
      assertThat(all(stored.scan(latest, filter.in(model)).rows()))
          .as("%s", filter)
          .map(row -> row.get(id))
          .containsAll(filter.ids());
    }
    if (latest.files(Filter.ALL).stream()
        .anyMatch(file -> BulkRig.isByDuckDb(file.location().toPath()))) {
      writtenInBulk.add(model.format);
    }
    new ObjectMapper()
        .writeValue(
            folder.resolve(model + ".json").toFile(), ExpectedRows.of(model, table, filters));
  }

  private static void write(
      RandomTable model, TableInfo table, Bulk bulk, boolean tame, Path inputs) throws IOException {
    Path file = Files.createTempFile(inputs, "rows", ".parquet");
    ParquetFiles.load().write(file, model.columns, model.grow(ROWS_PER_WRITE, tame).iterator());
    try (InputFiles source = InputFiles.open("input", file, InputOptions.of(Map.of()), QUIET)) {
      new Loader(tarn, bulk, QUIET).write(table, source, Loader.Mode.APPEND);
    }
    // So a mirror follows each change, and is not derived once at the end.
    URI mirror = URI.create(server.url() + "/iceberg/v1/main/namespaces/default/tables/" + model);
    HttpURLConnection load = (HttpURLConnection) mirror.toURL().openConnection();
    assertThat(load.getResponseCode()).as("the load of %s as Iceberg", model).isEqualTo(200);
    load.disconnect();
  }

  private static List<Row> all(RowReader reader) {
    try (reader) {
      List<Row> rows = new ArrayList<>();
      reader.forEachRemaining(rows::add);
      return rows;
    }
  }
}
