package dev.tarn.acceptance.s3;

import dev.tarn.acceptance.Server;
import dev.tarn.api.Name;
import dev.tarn.api.TableChange;
import dev.tarn.api.Tarn;
import dev.tarn.api.rows.Changed;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.storage.AccessMode;
import dev.tarn.api.storage.DataRef;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.engine.Bulk;
import dev.tarn.engine.EngineSql;
import dev.tarn.engine.Loader;
import dev.tarn.engine.input.InputFiles;
import dev.tarn.engine.input.InputOptions;
import dev.tarn.formats.parquet.Footers;
import dev.tarn.formats.parquet.ParquetFile;
import dev.tarn.formats.rows.StoredTable;
import dev.tarn.formats.rows.Tables;
import dev.tarn.formats.table.Changes;
import dev.tarn.formats.table.Evolution;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.Operation;
import dev.tarn.formats.table.Removal;
import dev.tarn.formats.table.RowChange;
import dev.tarn.formats.table.TableFile;
import dev.tarn.formats.table.TableVersion;
import dev.tarn.storage.FileEntry;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import dev.tarn.storage.routing.LeasedStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A table on a server, as a client of its files works on it. */
final class TestTable {
  final TableKind kind;
  final Server server;
  final Name name;
  final Location folder;
  final Storage storage;
  private final Tarn tarn;

  TestTable(TableKind kind, Server server, Tarn tarn, Name name) {
    this.kind = kind;
    this.server = server;
    this.tarn = tarn;
    this.name = name;
    this.folder = Location.parse(info().location());
    this.storage =
        LeasedStorage.of(tarn.leases(), new DataRef.OfTable(name), folder, AccessMode.READ_WRITE);
  }

  static List<Row> drain(RowReader reader) {
    List<Row> rows = new ArrayList<>();
    try (reader) {
      reader.forEachRemaining(rows::add);
    }
    return rows;
  }

  TableInfo info() {
    return tarn.tables().load(name);
  }

  StoredTable stored() {
    return Tables.open(tarn, info());
  }

  Library library() {
    return kind.library(this);
  }

  TableVersion latest() {
    return stored().version(null);
  }

  List<Row> read() {
    return drain(stored().read());
  }

  /** All rows of the splits that a filter leaves. */
  List<Row> read(TableVersion version, Filter filter) {
    return drain(stored().scan(version, filter).rows());
  }

  long append(Row... rows) {
    return write(Removal.NOTHING, rows);
  }

  long write(Removal removal, Row... rows) {
    return stored()
        .write(Operation.OVERWRITE, removal, writer -> writer.addRows(List.of(rows).iterator()))
        .version();
  }

  /** Changes the rows that a filter may find, as a statement does. Null deletes a row. */
  void change(Filter read, UnaryOperator<Row> change, Row... inserted) throws IOException {
    change(latest(), read, Evolution.NONE, change, inserted);
  }

  void change(
      TableVersion base,
      Filter read,
      Evolution evolution,
      UnaryOperator<Row> change,
      Row... inserted)
      throws IOException {
    List<Column> columns = evolution.applyTo(info().definition()).columns();
    Map<RowChange, List<Row>> changes = new EnumMap<>(RowChange.class);
    Stream.of(RowChange.values()).forEach(kind -> changes.put(kind, new ArrayList<>()));
    List<Row> kept = new ArrayList<>();
    for (Row stored : read(base, read)) {
      Row old = Evolution.carry(stored, base.columns(), columns);
      Row next = change.apply(old);
      if (next == null) {
        changes.get(RowChange.DELETE).add(old);
      } else if (next.equals(old)) {
        kept.add(old);
      } else {
        changes.get(RowChange.UPDATE_BEFORE).add(old);
        changes.get(RowChange.UPDATE_AFTER).add(next);
      }
    }
    boolean touches = changes.values().stream().anyMatch(rows -> !rows.isEmpty());
    changes.get(RowChange.INSERT).addAll(List.of(inserted));
    stored()
        .write(
            changes.get(RowChange.UPDATE_AFTER).size() + inserted.length == 0
                ? Operation.DELETE
                : Operation.MERGE,
            new Removal.Files(base, touches ? base.files(read) : List.of(), read),
            evolution,
            writer -> {
              changes.forEach((kind, rows) -> writer.addChanges(kind, rows.iterator()));
              if (writer.changes() != Changes.IN_PLACE_OF_ROWS) {
                List<Row> copied = touches ? kept : List.of();
                writer.countCopied(copied.size());
                writer.addRows(
                    Stream.of(copied, changes.get(RowChange.UPDATE_AFTER), List.of(inserted))
                        .flatMap(List::stream)
                        .iterator());
              }
            });
  }

  /** Appends a file's rows with DuckDB, however few they are. */
  void load(Path file) {
    try (InputFiles input =
        InputFiles.open("input", file, InputOptions.ofFlags(List.of()), remark -> {})) {
      new Loader(tarn, new Bulk(0), remark -> {}).write(info(), input, Loader.Mode.APPEND);
    }
  }

  /** Runs a change in this process. {@code $t} stands for the table. */
  Changed sql(String statement) {
    try (RowReader result =
        new EngineSql()
            .run(tarn, statement.replace("$t", name.last()), name.parent(), remark -> {})) {
      Row row = result.next();
      return new Changed(
          (Long) row.get(0), (Long) row.get(1), (Long) row.get(2), (Long) row.get(3));
    }
  }

  void alter(TableChange... changes) {
    tarn.tables().alter(name, List.of(changes));
  }

  /** The program that wrote a data file. */
  String writerOf(TableFile file) throws IOException {
    return Footers.of(new ParquetFile(storage, file.location())).getFileMetaData().getCreatedBy();
  }

  /** All that lies in the table's folder, whether or not a version names it. */
  Set<Location> everyFile() throws IOException {
    try (Stream<FileEntry> files = storage.walk(folder)) {
      return files.map(FileEntry::location).collect(Collectors.toSet());
    }
  }

  /** Copies the table's folder, for a library that reaches only the local disk. */
  Path copyTo(Path copy) throws IOException {
    for (Location file : everyFile()) {
      Path target = copy.resolve(file.relativePath().substring(folder.relativePath().length() + 1));
      Files.createDirectories(target.getParent());
      storage.download(file, target);
    }
    return copy;
  }
}
