package dev.tarn.formats.delta;

import static dev.tarn.formats.delta.TestTable.ID;
import static dev.tarn.formats.delta.TestTable.NAME;
import static dev.tarn.formats.delta.TestTable.delta;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.formats.rows.WriteLimits;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RaceTest {
  private static final int APPENDS = 8;
  private static final TableDefinition MAPPED = delta(ID.withName("the id"));

  @TempDir Path root;
  private TestTable table;

  @BeforeEach
  void pickAFolder() {
    table = new TestTable(root.resolve("t"));
  }

  @Test
  void appendsFromSeveralProcessesAllLand() throws Exception {
    List<Process> writers = new ArrayList<>();
    try {
      for (int writer = 0; writer < 3; writer++) {
        writers.add(
            new ProcessBuilder(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-XX:TieredStopAtLevel=1",
                    "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
                    "-cp",
                    System.getProperty("java.class.path"),
                    Writer.class.getName(),
                    table.folder.toString(),
                    Integer.toString(writer * APPENDS))
                .redirectErrorStream(true)
                .start());
      }
      for (Process writer : writers) {
        String output = new String(writer.getInputStream().readAllBytes(), UTF_8);
        assertThat(writer.waitFor()).as(output).isZero();
      }
    } finally {
      writers.forEach(Process::destroy);
    }

    assertThat(table.read())
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, 3 * APPENDS).mapToObj(Row::of).toList());
  }

  @Test
  void ofRacingCreatesOneWinsAndTheOthersAdoptItsTable() throws Exception {
    CyclicBarrier start = new CyclicBarrier(4);
    Callable<TableDefinition> create =
        () -> {
          start.await();
          return table.create(delta(ID).withComment(UUID.randomUUID().toString())).definition();
        };
    ExecutorService pool = Executors.newFixedThreadPool(4);
    Set<TableDefinition> seen = new HashSet<>();
    for (Future<TableDefinition> result : pool.invokeAll(Collections.nCopies(4, create))) {
      seen.add(result.get());
    }
    pool.shutdown();

    assertThat(seen).hasSize(1);
    assertThat(table.log.location().toPath().toFile().list())
        .containsExactly(LogFolder.commitName(0));
  }

  @Test
  void aFirstAppendThatLosesTheRaceToMakeTheLogStillLands() {
    TableRows rows = table.rows(MAPPED, false, WriteLimits.forThisHeap());

    rows.append(oneRowAfter(() -> rows.append(List.of(Row.of(2)).iterator())));

    assertThat(table.read()).containsExactlyInAnyOrder(Row.of(1), Row.of(2));
  }

  @Test
  void aChangeOfPropertiesDoesNotStopAnAppend() {
    table.create(delta(ID));

    table
        .rows()
        .append(oneRowAfter(() -> table.alter(metadata -> metadata.put("description", "new"))));

    assertThat(table.read()).containsExactly(Row.of(1));
  }

  @Test
  void aChangeOfColumnsDuringOrBeforeAnAppendIsAConflict() throws IOException {
    table.create(delta(ID));
    TableRows loaded = table.rows();

    assertThatThrownBy(() -> loaded.append(oneRowAfter(() -> table.alterColumns(ID, NAME))))
        .isInstanceOf(ConflictException.class);
    assertThatThrownBy(() -> loaded.append(List.of(Row.of(1)).iterator()))
        .isInstanceOf(ConflictException.class)
        .hasMessageContaining("columns have changed");
    assertThat(table.dataFiles()).isEmpty();
  }

  @Test
  void aTableReplacedOrDeletedDuringAnAppendIsAConflict() {
    table.create(delta(ID));
    Runnable replace =
        () -> {
          table.delete();
          table.create(delta(ID));
        };

    assertThatThrownBy(() -> table.rows().append(oneRowAfter(replace)))
        .isInstanceOf(ConflictException.class)
        .hasMessageContaining("replaced");
    assertThatThrownBy(() -> table.rows().append(oneRowAfter(table::delete)))
        .isInstanceOf(ConflictException.class)
        .hasMessageContaining("deleted");
  }

  private static Iterator<Row> oneRowAfter(Runnable otherWriter) {
    return Stream.of(Row.of(1)).peek(row -> otherWriter.run()).iterator();
  }

  /** Appends numbers to a table that may have no log yet. */
  public static final class Writer {
    private Writer() {}

    public static void main(String[] arguments) {
      TableRows rows =
          new TestTable(Path.of(arguments[0])).rows(MAPPED, false, WriteLimits.forThisHeap());
      int first = Integer.parseInt(arguments[1]);
      for (int id = first; id < first + APPENDS; id++) {
        rows.append(List.of(Row.of(id)).iterator());
      }
    }
  }
}
