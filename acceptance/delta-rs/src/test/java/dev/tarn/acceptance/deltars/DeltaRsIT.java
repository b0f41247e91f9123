package dev.tarn.acceptance.deltars;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.acceptance.LargeLoad;
import dev.tarn.acceptance.Outcome;
import dev.tarn.acceptance.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeltaRsIT {
  private static final Path SOURCES = Shell.CHECKOUT.resolve("acceptance/delta-rs/src/test");
  private static final Path EVERY_TYPE = SOURCES.resolve("resources/every-type.csv");
  private static final String COLUMNS =
      """
      id INT, boolean BOOLEAN, byte BYTE, short SHORT, int INT, long LONG, float FLOAT,
      double DOUBLE, money DECIMAL(10,2), wide DECIMAL(38,18), date DATE, zoned TIMESTAMP,
      local TIMESTAMP_NTZ, string STRING, binary BINARY, array ARRAY<INT>,
      map MAP<STRING, DOUBLE>, struct STRUCT<n LONG, days ARRAY<DATE>>
      """;

  @TempDir Path folder;
  private Shell shell;

  @BeforeEach
  void openShell() {
    shell =
        new Shell(folder)
            .export("PEER", SOURCES.resolve("python/peer.py").toString())
            .export("EVERY_TYPE", EVERY_TYPE.toString())
            .export("COLUMNS_SQL", COLUMNS)
            // Neither side may let the machine's zone into a timestamp.
            .export("TZ", "Asia/Kathmandu");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "--partition_by string,date,boolean",
        "--partition_by zoned,local",
        "--partition_by byte,short,int,long,float,double"
      })
  void deltaRsReadsEveryTypeAndNullsAsTarnWroteThem(String partitioning) {
    create("--columns \"$COLUMNS_SQL\" --from \"$EVERY_TYPE\" " + partitioning);

    assertThat(peer("read t").lines()).isNotEmpty().isEqualTo(peer("expected").lines());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "string date boolean", "zoned local", "byte short int long float double"})
  void tarnReadsEveryTypeAndNullsAsDeltaRsWroteThem(String partitions) throws IOException {
    peer("write t " + partitions);
    create("");

    assertThat(read()).containsExactlyInAnyOrderElementsOf(Files.readAllLines(EVERY_TYPE));
  }

  @Test
  void deltaRsReadsTwentyCommitsFromTarnsCheckpointAlone() throws IOException {
    create("--columns 'id INT'");
    for (int id = 1; id <= 20; id++) {
      write("id\\n" + id);
    }
    assertThat(peer("read t").lines()).isEqualTo(ids(1, 20));

    for (int version = 0; version < 20; version++) {
      Files.delete(folder.resolve("t/_delta_log/%020d.json".formatted(version)));
    }

    assertThat(peer("read t").lines()).isEqualTo(ids(1, 20));
    assertThat(peer("read t 17").lines()).isEqualTo(ids(18, 20));
  }

  @Test
  void bothTakeTurnsAtOneTableWhoseSchemaChanges() {
    create("--columns 'id INT'");
    write("id\\n1");
    peer("append t 2");
    assertThat(shell.run("tarn table get main.default.t").succeeded().out()).contains("note");

    write("id,note\\n3,ours\\n4,ours");
    peer("delete t 'id = 3'");
    write("id,note\\n5,ours");

    assertThat(read()).containsExactlyInAnyOrder("id,note", "1,", "2,theirs", "4,ours", "5,ours");
    assertThat(peer("read t").lines())
        .containsExactly(
            "id int32",
            "note string",
            "{'id': 1, 'note': None}",
            "{'id': 2, 'note': 'theirs'}",
            "{'id': 4, 'note': 'ours'}",
            "{'id': 5, 'note': 'ours'}");
  }

  @Test
  void deltaRsReadsAndWritesATableAfterColumnsAreAddedAndMoved() {
    create("--columns 'id INT NOT NULL, s STRUCT<x INT>'");
    write("id\\n1");

    alter("--add_column 'note STRING FIRST, s.y INT' --move_column 's.y FIRST' --drop_not_null id");
    peer("append t 2");

    assertThat(peer("read t").lines())
        .containsExactly(
            "note string",
            "id int32",
            "s struct<y: int32, x: int32>",
            "{'note': None, 'id': 1, 's': None}",
            "{'note': 'theirs', 'id': 2, 's': None}");
    assertThat(read()).containsExactlyInAnyOrder("note,id,s", ",1,", "theirs,2,");
  }

  @Test
  void deltaRsQueriesATableAfterColumnsAreRenamedDroppedAndWidened() {
    create("--columns 'id INT, old INT, s STRUCT<x INT, y INT>, p INT' --partition_by p");
    write("id,old,s,p\\n1,2,\"{\"\"x\"\":3,\"\"y\"\":4}\",5");

    alter("--rename_column p=part,s.x=z --drop_column old,s.y --add_column 'old INT'");
    alter("--retype_column 'id LONG, s.z DOUBLE'");
    write("id,part,old\\n5000000000,6,7");

    assertThat(peer("query t").lines())
        .containsExactly(
            "id int64",
            "s struct<z: double>",
            "part int32",
            "old int32",
            "{'id': 1, 's': {'z': 3.0}, 'part': 5, 'old': None}",
            "{'id': 5000000000, 's': None, 'part': 6, 'old': 7}");
  }

  @Test
  void tarnReadsEveryTypeFromTheFoldersThatPyarrowWrote() throws IOException {
    peer("files t string date boolean");
    create("--format PARQUET --columns \"$COLUMNS_SQL\"");

    assertThat(read()).containsExactlyInAnyOrderElementsOf(Files.readAllLines(EVERY_TYPE));
  }

  @Test
  void deltaRsReadsALargeLoadWholeAndFiltered() {
    peer("large rows.parquet");
    LargeLoad.create(shell, "t", "DELTA", "rows.parquet");

    assertThat(peer("compare t").lines()).hasSize(5).containsOnly("same");
  }

  private void alter(String flags) {
    shell.run("tarn table alter main.default.t " + flags).succeeded();
  }

  private void create(String flags) {
    shell
        .run("tarn table create main.default.t --storage_location \"$PWD/t\" " + flags)
        .succeeded();
  }

  private void write(String csv) {
    shell.run("printf '" + csv + "' | tarn table write main.default.t --from -").succeeded();
  }

  private List<String> read() {
    return shell.run("tarn table read main.default.t --output csv").lines();
  }

  private Outcome peer(String arguments) {
    return shell.run("python3 \"$PEER\" " + arguments).succeeded();
  }

  private static List<String> ids(int first, int last) {
    Stream<String> rows = IntStream.rangeClosed(first, last).mapToObj("{'id': %s}"::formatted);
    return Stream.concat(Stream.of("id int32"), rows).toList();
  }
}
