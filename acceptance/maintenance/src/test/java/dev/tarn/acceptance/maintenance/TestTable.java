package dev.tarn.acceptance.maintenance;

import dev.tarn.acceptance.Server;
import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.MaintenanceTask;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.storage.AccessMode;
import dev.tarn.api.storage.DataRef;
import dev.tarn.api.table.TableInfo;
import dev.tarn.formats.rows.StoredTable;
import dev.tarn.formats.rows.Tables;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.TableFile;
import dev.tarn.storage.FileEntry;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import dev.tarn.storage.routing.LeasedStorage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table on a server, as a client of its files works on it. */
final class TestTable {
  final TableKind kind;
  final Server server;
  final Tarn tarn;
  final Name name;
  final Location folder;
  final Storage storage;

  TestTable(TableKind kind, Server server, Tarn tarn, Name name) {
    this.kind = kind;
    this.server = server;
    this.tarn = tarn;
    this.name = name;
    this.folder = Location.parse(info().location());
    this.storage =
        LeasedStorage.of(tarn.leases(), new DataRef.OfTable(name), folder, AccessMode.READ_WRITE);
  }

  /** Rows for {@link TableKind#define}, in two partitions, one of whose names needs escapes. */
  static List<Row> rows(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(id -> Row.of(id, id % 2 == 0 ? "even" : "a b+c%/é", "note " + id))
        .toList();
  }

  TableInfo info() {
    return tarn.tables().load(name);
  }

  StoredTable stored() {
    return Tables.open(tarn, info());
  }

  /** Commits these rows, and gives the version. */
  long append(List<Row> rows) {
    return stored().append(rows.iterator()).version();
  }

  /** Commits {@link #rows} from 0 on, so many at a time. */
  TestTable fill(int commits, int rowsEach) {
    for (int i = 0; i < commits; i++) {
      append(rows(i * rowsEach, (i + 1) * rowsEach));
    }
    return this;
  }

  List<Row> read() {
    return drain(stored().read());
  }

  /** Runs a statement on the server. {@code $t} stands for the table. */
  List<Row> sql(String statement) {
    return drain(tarn.sql(statement.replace("$t", name.last()), name.parent()));
  }

  /** Runs a task in this process. */
  MaintenanceReport run(MaintenanceTask task) {
    return tarn.maintenance().run(info(), task);
  }

  /** The data files of the current version. */
  List<TableFile> files() throws IOException {
    return stored().version(null).files(Filter.ALL);
  }

  /** All that lies in the table's folder, whether or not a version names it. */
  Set<Location> everyFile() throws IOException {
    try (Stream<FileEntry> files = storage.walk(folder)) {
      return files.map(FileEntry::location).collect(Collectors.toSet());
    }
  }

  static List<Row> drain(RowReader reader) {
    List<Row> rows = new ArrayList<>();
    try (reader) {
      reader.forEachRemaining(rows::add);
    }
    return rows;
  }
}
