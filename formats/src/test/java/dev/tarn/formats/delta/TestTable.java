package dev.tarn.formats.delta;

import static dev.tarn.formats.rows.RowReaders.drain;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.Name;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.core.format.TableState;
import dev.tarn.core.storage.CatalogStorage;
import dev.tarn.formats.rows.LocalTables;
import dev.tarn.formats.rows.WriteLimits;
import dev.tarn.storage.Location;
import dev.tarn.storage.local.LocalStorage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A Delta table in a folder, as the catalog sees it and as another writer changes it. */
final class TestTable {
  static final DeltaFormat FORMAT = new DeltaFormat(LocalStorage.INSTANCE);
  static final ObjectMapper JSON = new ObjectMapper();
  static final Column ID = Column.of("id", Type.INT);
  static final Column NAME = Column.of("name", Type.STRING);

  final Path folder;
  final Location location;
  final LogFolder log;

  TestTable(Path folder) {
    this.folder = folder;
    this.location = Location.of(folder);
    this.log = new LogFolder(LocalStorage.INSTANCE, Location.of(folder));
  }

  static TableDefinition delta(Column... columns) {
    return TableDefinition.of("delta", List.of(columns));
  }

  static Layout by(String... columns) {
    return Layout.partitionedBy(List.of(columns));
  }

  TableState create(TableDefinition definition) {
    return FORMAT.create(definition, location).write();
  }

  TableState register(TableDefinition definition) {
    return FORMAT.register(definition, location);
  }

  TableState refresh(TableState known) {
    return FORMAT.refresh(known, location).orElse(known);
  }

  /** The rows of the table as its log describes it now. */
  TableRows rows() {
    return rows(register(delta()).definition(), false, WriteLimits.forThisHeap());
  }

  TableRows rows(TableDefinition loaded, boolean managed, WriteLimits limits) {
    Name name = Name.of("default", "main", "sales", "orders");
    return LocalTables.open(
        new TableInfo(
            UUID.randomUUID(), name, loaded.withLocation(location.toString()), managed, null),
        LocalTables.NO_CATALOG,
        limits);
  }

  TableRows.Appended append(Row... rows) {
    return rows().append(List.of(rows).iterator());
  }

  List<Row> read() {
    return drain(rows().read());
  }

  /** The actions of one kind in a commit. */
  List<ObjectNode> actions(long version, String kind) {
    try {
      List<ObjectNode> actions = new ArrayList<>();
      for (String line : Files.readAllLines(log.commit(version).toPath())) {
        if (JSON.readTree(line).get(kind) instanceof ObjectNode action) {
          actions.add(action);
        }
      }
      return actions;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Commits the next version behind the catalog's back, with one action for each entry. */
  void commit(Map<String, ?> actions) {
    try {
      long version = new DeltaLog(log).describe().version() + 1;
      List<String> lines = new ArrayList<>();
      for (Map.Entry<String, ?> action : actions.entrySet()) {
        lines.add(JSON.writeValueAsString(Map.ofEntries(action)));
      }
      Files.write(log.commit(version).toPath(), lines);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Commits version 0's metadata again, changed. */
  void alter(Consumer<ObjectNode> change) {
    ObjectNode metadata = actions(0, "metaData").get(0);
    change.accept(metadata);
    commit(Map.of("metaData", metadata));
  }

  void alterColumns(Column... columns) {
    alter(
        metadata ->
            metadata.put("schemaString", SchemaWriter.write(List.of(columns), false).toJson()));
  }

  void alterSchemaText(String from, String to) {
    alter(
        metadata ->
            metadata.put("schemaString", metadata.get("schemaString").asText().replace(from, to)));
  }

  void requireFeature(String feature) {
    commit(
        Map.of(
            "protocol",
            Map.of(
                "minReaderVersion",
                3,
                "minWriterVersion",
                7,
                "readerFeatures",
                List.of(feature),
                "writerFeatures",
                List.of(feature))));
  }

  void delete() {
    CatalogStorage.local().deleteTree(location);
  }

  /** Every file outside the log. */
  List<Path> dataFiles() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files
          .filter(file -> Files.isRegularFile(file) && !file.startsWith(log.location().toPath()))
          .toList();
    }
  }
}
