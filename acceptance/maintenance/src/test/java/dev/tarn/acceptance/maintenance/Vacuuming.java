package dev.tarn.acceptance.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.acceptance.Server;
import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.Vacuum;
import dev.tarn.api.rows.AsOf;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.Selection;
import dev.tarn.api.spi.Document;
import dev.tarn.engine.duckdb.Limits;
import dev.tarn.engine.maintenance.Maintainer;
import dev.tarn.engine.maintenance.Workplace;
import dev.tarn.engine.progress.Observer;
import dev.tarn.engine.progress.Progress;
import dev.tarn.formats.table.TableFile;
import dev.tarn.json.Json;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/** What the tests of the vacuum share. */
final class Vacuuming {
  static final Vacuum ERASE = new Vacuum(Duration.ZERO, true, false);

  private static final Pattern TIME =
      Pattern.compile("(\"(?:timestamp|timestamp-ms|last-updated-ms|timeMillis)\" ?: ?)(\\d{13})");

  private Vacuuming() {}

  /** Does something between two steps of a vacuum, and says whether it had that many. */
  static boolean runWith(TestTable table, Vacuum task, int step, Runnable action) {
    AtomicInteger steps = new AtomicInteger();
    runWith(
        table,
        task,
        () -> {
          if (steps.getAndIncrement() == step) {
            action.run();
          }
        });
    return steps.get() > step;
  }

  /** Does something before each step of a vacuum. */
  static MaintenanceReport runWith(TestTable table, Vacuum task, Runnable action) {
    Observer observer =
        new Observer() {
          @Override
          public void remark(String text) {}

          @Override
          public Progress begin(String activity) {
            return (rows, share) -> action.run();
          }
        };
    return new Maintainer(new Workplace(table.tarn, Limits.forTransfers(), observer))
        .run(table.info(), task);
  }

  static long overwrite(TestTable table, int from, int to) {
    return table.stored().overwrite(TestTable.rows(from, to).iterator()).version();
  }

  static List<Row> read(TestTable table, AsOf asOf) {
    return TestTable.drain(table.stored().read(Selection.ALL.withAsOf(asOf)));
  }

  static List<Location> dataFiles(TestTable table) throws IOException {
    return table.files().stream().map(TableFile::location).toList();
  }

  /** Puts a file into a local table's folder, as it was written a month ago. */
  static Path plant(TestTable table, String path) throws IOException {
    Path file = table.folder.toPath().resolve(path);
    Files.createDirectories(file.getParent());
    Files.writeString(file, "litter");
    return Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(30))));
  }

  /** Moves all that has happened to a local table into the past. */
  static void age(TestTable table, int days) throws IOException {
    long millis = Duration.ofDays(days).toMillis();
    for (Location location : table.everyFile()) {
      Path file = location.toPath();
      FileTime modified = FileTime.fromMillis(Files.getLastModifiedTime(file).toMillis() - millis);
      if (location.lastSegment().matches("\\d{20}\\.json|snapshot-\\d+")) {
        Files.writeString(file, earlier(Files.readString(file), millis));
      }
      Files.setLastModifiedTime(file, modified);
    }
    if (table.kind.format.equals("iceberg")) {
      Document current = table.tarn.commits().load(table.name);
      Path copy =
          Path.of(
              Location.parseLiteral(current.file())
                  .display()
                  .replace(".metadata.json", "a.metadata.json"));
      Files.writeString(copy, earlier(current.text(), millis));
      Files.delete(Location.parseLiteral(current.file()).toPath());
      register(table, table.name.last(), copy.toString());
    }
  }

  static void register(TestTable beside, String name, String metadata) {
    String request =
        Json.object()
            .put("name", name)
            .put("metadata-location", metadata)
            .put("overwrite", true)
            .toString();
    Server.Answer answer =
        beside.server.post("/iceberg/v1/main/namespaces/default/register", request);
    assertThat(answer.status()).as(answer.body()).isEqualTo(200);
  }

  private static String earlier(String json, long millis) {
    return TIME.matcher(json)
        .replaceAll(time -> time.group(1) + (Long.parseLong(time.group(2)) - millis));
  }
}
