package dev.tarn.server.protocol.hive;

import static dev.tarn.server.protocol.hive.HiveClients.folderOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IcebergCommitsTest {
  private static final Name SCHEMA = Name.of("default", "main", "default");

  @TempDir static Path data;
  private static TestServer server;
  private static ThriftHiveMetastore.Client hive;

  @BeforeAll
  static void start() throws TException {
    server = new TestServer(data.resolve("tarn"), Map.of("hive-port", "0"));
    hive = HiveClients.connect(server.hivePort());
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void aCommitThatIsSentAgainSucceedsAndChangesNothing() throws Exception {
    String first = create("again");
    Path next = follower(first);
    commit("again", first, next);
    commit("again", first, next);
    assertThat(pointer("again")).isEqualTo("file:" + next);

    server.tarn().tables().alter(SCHEMA.child("again"), List.of(Change.setProperty("team", "eu")));
    String third = pointer("again");
    commit("again", first, next);
    assertThat(pointer("again")).isEqualTo(third);
    assertThatThrownBy(() -> commit("again", "file:" + next, folderOf(first)))
        .hasMessageContaining("has been modified");
  }

  @Test
  void theFileThatAClientWroteIsSyncedByItsCommitOrItsCreate() throws Exception {
    String first = create("synced");
    Path next = follower(first);
    Path folder = Files.createDirectories(data.resolve("own/metadata"));
    Path own =
        Files.writeString(
            folder.resolve("first.metadata.json"),
            Files.readString(folderOf(first))
                .replaceFirst("(\"location\" *: *\")[^\"]+", "$1file:" + folder.getParent()));
    Table table = HiveClients.table("own");
    table.setParameters(Map.of("table_type", "ICEBERG", "metadata_location", "file:" + own));
    Path events = data.resolve("syncs.jfr");

    try (Recording recording = new Recording()) {
      recording.enable("jdk.FileForce").withoutThreshold().withoutStackTrace();
      recording.start();
      commit("synced", first, next);
      hive.create_table(table);
      recording.dump(events);
    }

    assertThat(RecordingFile.readAllEvents(events))
        .map(event -> Path.of(event.getString("path")))
        .contains(next, next.getParent(), own, folder, folder.getParent(), data);
  }

  private static String create(String name) throws TException {
    server
        .tarn()
        .tables()
        .create(
            SCHEMA.child(name), TableDefinition.of("iceberg", List.of(Column.of("id", Type.INT))));
    return pointer(name);
  }

  /** A metadata file that has another in its log. */
  private static Path follower(String file) throws IOException {
    return Files.writeString(
        folderOf(file).resolveSibling("00001-next.metadata.json"),
        Files.readString(folderOf(file))
            .replaceFirst(
                "(\"metadata-log\" *: *\\[)",
                "$1{\"timestamp-ms\":1,\"metadata-file\":\"" + file + "\"}"));
  }

  private static String pointer(String name) throws TException {
    return hive.get_table("default", name).getParameters().get("metadata_location");
  }

  private static void commit(String name, String base, Path file) throws TException {
    Table table = hive.get_table("default", name);
    table.putToParameters("metadata_location", "file:" + file);
    table.putToParameters("previous_metadata_location", base);
    hive.alter_table("default", name, table);
  }
}
