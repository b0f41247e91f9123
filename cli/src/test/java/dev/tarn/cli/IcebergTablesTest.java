package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.formats.iceberg.IcebergFileIO;
import dev.tarn.server.Settings;
import dev.tarn.server.TarnServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IcebergTablesTest {
  @TempDir Path folder;
  private Shell shell;

  @BeforeEach
  void createTable() {
    shell = new Shell(folder);
    shell
        .pipe(
            "id,name\n1,tent\n2,map\n3,rope\n",
            "table create main.default.t --format ICEBERG --columns 'id INT, name STRING' --from -")
        .succeeded();
  }

  private List<String> csv(String flags) {
    return shell.ok("table read main.default.t --output csv " + flags).lines().toList();
  }

  @Test
  void eachVersionInTheHistoryCanBeRead() throws IOException {
    shell.pipe("id\n4\n", "table write main.default.t --from - --mode overwrite").succeeded();

    JsonNode history = shell.json("table history main.default.t");
    assertThat(history.findValuesAsText("operation")).containsExactly("OVERWRITE", "CREATE");
    assertThat(csv("--version " + history.get(0).get("version"))).containsExactly("id,name", "4,");
    assertThat(csv("--columns name --version " + history.get(1).get("version")))
        .containsExactly("name", "tent", "map", "rope");
  }

  @Test
  void oldRowsReadInTheShapeOfAnAlteredTable() {
    shell.ok(
        "table alter main.default.t --rename_column name=product --retype_column 'id LONG'"
            + " --add_column 'name DATE FIRST'");
    shell
        .pipe("id,name\n5000000000,2 Jan 2030\n", "table write main.default.t --from -")
        .succeeded();

    assertThat(csv(""))
        .containsExactlyInAnyOrder(
            "name,id,product", ",1,tent", ",2,map", ",3,rope", "2030-01-02,5000000000,");
  }

  @Test
  void rowsThatAnEngineDeletedAreNotRead() throws IOException {
    Map<String, String> flags = Map.of("data", folder.resolve("data").toString(), "port", "0");
    try (TarnServer server = TarnServer.start(Settings.load(null, Map.of(), flags));
        RESTCatalog engine = new RESTCatalog()) {
      engine.initialize(
          "tarn",
          Map.of("uri", server.url() + "/iceberg", "io-impl", IcebergFileIO.class.getName()));
      Table table = engine.loadTable(TableIdentifier.of("default", "t"));
      table.newRowDelta().addDeletes(deleteFirstRow(table)).addDeletes(deleteId(table, 3)).commit();
    }
    shell.pipe("id,name\n3,new rope\n", "table write main.default.t --from -").succeeded();

    assertThat(csv("--columns name")).containsExactlyInAnyOrder("name", "map", "new rope");
  }

  private static DeleteFile deleteFirstRow(Table table) throws IOException {
    String file = table.newScan().planFiles().iterator().next().file().location();
    PositionDeleteWriter<Record> writer = deletes(table, "position").buildPositionWriter();
    try (writer) {
      writer.write(PositionDelete.<Record>create().set(file, 0));
    }
    return writer.toDeleteFile();
  }

  private static DeleteFile deleteId(Table table, int id) throws IOException {
    Schema key = table.schema().select("id");
    EqualityDeleteWriter<Record> writer =
        deletes(table, "equality")
            .rowSchema(key)
            .equalityFieldIds(key.findField("id").fieldId())
            .createWriterFunc(GenericParquetWriter::create)
            .buildEqualityWriter();
    try (writer) {
      writer.write(GenericRecord.create(key).copy("id", id));
    }
    return writer.toDeleteFile();
  }

  private static Parquet.DeleteWriteBuilder deletes(Table table, String name) {
    return Parquet.writeDeletes(
            table.io().newOutputFile(table.location() + "/" + name + ".parquet"))
        .withSpec(table.spec());
  }
}
