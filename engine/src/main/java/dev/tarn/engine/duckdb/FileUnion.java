package dev.tarn.engine.duckdb;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.parquet.ParquetRowWriter;
import dev.tarn.formats.table.RowIds;
import dev.tarn.formats.table.TableFile;
import dev.tarn.formats.values.RowCheck;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The rows of many files as one relation. Neighbours that are read alike share a scan. */
public final class FileUnion {
  /** DuckDB plans each scan, and holds them all in one expression. */
  static final int MAX_SCANS = 200;

  /** The time to plan a query grows faster than its columns, and planning cannot be stopped. */
  private static final int MAX_COLUMNS = 900;

  /** DuckDB works on 2,048 rows at once, however long they are. */
  private static final long MAX_ROW_BYTES = 64 * 1024;

  private static final String POSITION = "tarn_position";

  private static final List<Column> DELETED =
      List.of(Column.of("file", Type.INT), Column.of("position", Type.LONG));

  private final DuckDb database;
  private final List<Column> columns;
  private final List<List<Member>> scans = new ArrayList<>();

  /**
   * How the fields of a file become the relation's columns.
   *
   * @param function DuckDB's function that reads it
   * @param options that function's, after the list of files
   * @param schema anything that files must agree in to share a scan
   * @param steps lists of named values, each over those of the file and of the steps before it
   * @param condition what fails the query, unless it is true of every row
   * @param values for each column; null where the file has one value for all its rows
   */
  public record Reading(
      String function,
      String options,
      Object schema,
      List<String> steps,
      String condition,
      List<@Nullable String> values) {}

  /**
   * A file of the union.
   *
   * @param rowBytes about the size of a row as the file has it, unpacked
   * @param constants by position, for the columns of which its reading has no value
   * @param rowIds present if the last two columns are those that it completes
   */
  public record Member(
      Path file,
      long rowBytes,
      Reading reading,
      Map<Integer, @Nullable Object> constants,
      TableFile.@Nullable Deletes deletes,
      @Nullable RowIds rowIds) {
    public Member(
        Path file,
        long rowBytes,
        Reading reading,
        Map<Integer, @Nullable Object> constants,
        TableFile.@Nullable Deletes deletes) {
      this(file, rowBytes, reading, constants, deletes, null);
    }

    /** The same with two more columns: this number, and the row's position in the file. */
    Member numberedFrom(long first) {
      List<@Nullable String> values = new ArrayList<>(reading.values());
      Map<Integer, @Nullable Object> more = new HashMap<>(constants);
      more.put(values.size(), first);
      values.add(null);
      values.add(POSITION);
      Reading numbered =
          new Reading(
              reading.function(),
              reading.options(),
              reading.schema(),
              reading.steps(),
              reading.condition(),
              values);
      return new Member(file, rowBytes, numbered, more, deletes);
    }
  }

  public FileUnion(DuckDb database, List<Column> columns) {
    this.database = database;
    this.columns = columns;
  }

  public void add(Member file) throws Declined {
    Member last = scans.isEmpty() ? null : scans.get(scans.size() - 1).get(0);
    if (last == null || !last.reading().equals(file.reading())) {
      scans.add(new ArrayList<>());
    }
    if (scans.size() > MAX_SCANS) {
      throw new Declined("the files differ too much");
    }
    scans.get(scans.size() - 1).add(file);
  }

  public Relation relation(long bytes) throws Declined {
    if (scans.isEmpty()) {
      throw new Declined("there are no files");
    }
    if (columns.size() > MAX_COLUMNS) {
      throw new Declined("there are too many columns");
    }
    if (rowBytes() > MAX_ROW_BYTES) {
      throw new Declined("the rows are too long");
    }
    return ofAnySize(bytes);
  }

  /** For work that has no other way. */
  Relation ofAnySize(long bytes) throws Declined {
    StringJoiner union = new StringJoiner(" UNION ALL ");
    try {
      for (List<Member> scan : scans) {
        union.add(select(scan));
      }
    } catch (IOException e) {
      throw new Declined(e);
    }
    return new Relation(columns, union.toString(), bytes, rowBytes());
  }

  private long rowBytes() {
    return Relation.VALUE_BYTES * columns.size()
        + scans.stream().flatMap(List::stream).mapToLong(Member::rowBytes).max().orElse(0);
  }

  private String select(List<Member> files) throws Declined, IOException {
    Reading reading = files.get(0).reading();
    StringJoiner paths = new StringJoiner(", ", "[", "]");
    for (Member file : files) {
      paths.add(Sql.literal(database.plainName(file.file())));
    }
    boolean deletes = files.stream().anyMatch(file -> file.deletes() != null);
    boolean rowIds = files.stream().anyMatch(file -> file.rowIds() != null);
    String rows =
        "SELECT *, file_index::BIGINT AS tarn_file%s FROM %s(%s, hive_partitioning = false%s)"
            .formatted(
                deletes || rowIds || reading.values().contains(POSITION)
                    ? ", file_row_number AS " + POSITION
                    : "",
                reading.function(),
                paths,
                reading.options());
    if (deletes) {
      rows =
          "FROM (%s) ANTI JOIN read_parquet(%s) d ON d.file = tarn_file AND d.position = tarn_position"
              .formatted(rows, Sql.literal(deleted(files)));
    }
    for (String step : reading.steps()) {
      rows = "SELECT *, %s FROM (%s)".formatted(step, rows);
    }
    StringJoiner values = new StringJoiner(", ");
    for (int i = 0; i < columns.size(); i++) {
      String value = reading.values().get(i);
      if (rowIds && i == columns.size() - 2) {
        value = "coalesce(%s, %s + %s)".formatted(value, inherited(files, RowIds::first), POSITION);
      } else if (rowIds && i == columns.size() - 1) {
        value = "coalesce(%s, %s)".formatted(value, inherited(files, RowIds::version));
      }
      values.add((value == null ? constant(files, i) : value) + " AS " + Sql.column(i));
    }
    return "SELECT %s FROM (%s) WHERE %s"
        .formatted(values, rows, Sql.checked("true", reading.condition()));
  }

  private String inherited(List<Member> files, ToLongFunction<RowIds> part) throws Declined {
    StringJoiner values = new StringJoiner(", ", "[", "]::BIGINT[]");
    for (Member file : files) {
      values.add(file.rowIds() == null ? "NULL" : Long.toString(part.applyAsLong(file.rowIds())));
    }
    String name = database.newName();
    database.run("SET VARIABLE %s = %s".formatted(name, values));
    return "getvariable('%s')[tarn_file + 1]".formatted(name);
  }

  /** The values reach DuckDB in a file, so that no type needs a spelling as a literal. */
  private String constant(List<Member> files, int position) throws Declined, IOException {
    Column column = columns.get(position);
    String type = Sql.type(column.type());
    List<Column> only = List.of(column.withName("v"));
    RowCheck check = new RowCheck(only);
    Path values = database.newFile();
    try (ParquetRowWriter writer = ParquetRowWriter.temporary(values, only)) {
      for (Member file : files) {
        writer.write(check.conform(Row.of(file.constants().get(position))));
      }
    } catch (InvalidArgumentException e) {
      throw new Declined(e);
    }
    String name = database.newName();
    database.run(
        "SET VARIABLE %s = (SELECT list(v::%s ORDER BY file_row_number) FROM read_parquet(%s))"
            .formatted(name, type, Sql.literal(values)));
    return "getvariable('%s')[tarn_file + 1]".formatted(name);
  }

  private Path deleted(List<Member> files) throws IOException {
    Path deleted = database.newFile();
    try (ParquetRowWriter writer = ParquetRowWriter.temporary(deleted, DELETED)) {
      for (int i = 0; i < files.size(); i++) {
        TableFile.Deletes deletes = files.get(i).deletes();
        for (long position : deletes == null ? new long[0] : deletes.positions().read()) {
          writer.write(Row.of(i, position));
        }
      }
    }
    return deleted;
  }
}
