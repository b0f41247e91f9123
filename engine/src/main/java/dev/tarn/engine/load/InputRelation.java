package dev.tarn.engine.load;

import static java.util.stream.Collectors.joining;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.engine.duckdb.Conversion;
import dev.tarn.engine.duckdb.Declined;
import dev.tarn.engine.duckdb.DuckDb;
import dev.tarn.engine.duckdb.FileUnion;
import dev.tarn.engine.duckdb.ParquetFields;
import dev.tarn.engine.duckdb.Relation;
import dev.tarn.engine.duckdb.Sql;
import dev.tarn.engine.input.Input;
import dev.tarn.engine.input.InputFiles;
import dev.tarn.engine.input.PlainCsv;
import dev.tarn.engine.input.RawValue;
import dev.tarn.engine.input.Records;
import dev.tarn.engine.progress.Progress;
import dev.tarn.formats.parquet.DurationUnits;
import dev.tarn.formats.parquet.FieldMatch;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of a source's files for DuckDB, with the values that {@link InputRows} would give. */
public final class InputRelation {
  /** How much smaller CSV usually is as Parquet. */
  private static final int COMPRESSION = 4;

  private static final int MAX_MISFITS = 10_000;
  private static final int MEASURED_ROWS = 50;

  private final InputFiles source;
  private final List<Column> columns;
  private final Purpose purpose;
  private final Progress progress;
  private final CsvFunctions functions;
  private final Remarks remarks = new Remarks();
  private final Relation relation;
  private long bytes;

  private enum Purpose {
    LOAD,
    /** A load that also proves an inference from a sample. */
    PROVE,
    /** The texts that would fail that load. */
    FIND_MISFITS
  }

  private InputRelation(
      DuckDb database, InputFiles source, List<Column> columns, Purpose purpose, Progress progress)
      throws Declined {

    this.source = source;
    this.columns = columns;
    this.purpose = purpose;
    this.progress = progress;
    this.functions = CsvFunctions.in(database);
    FileUnion union = new FileUnion(database, columns);
    DurationUnits units = new DurationUnits(columns);
    for (Input input : source.inputs()) {
      progress.advance(0, 0);
      try (FileRows file = new FileRows(input, columns)) {
        units.require(file.records().schema(), input.name());
        remarks.addAll(file.remarks(true));
        union.add(file.records().isParquet() ? parquet(input, file) : csv(file));
      } catch (IOException | InvalidArgumentException e) {
        // Row by row, a fault in an earlier row would be the one to be named.
        throw new Declined(e);
      }
    }
    this.relation = union.relation(bytes);
  }

  /** For a table that has these columns. */
  public static InputRelation of(
      DuckDb database, InputFiles source, List<Column> columns, Progress progress) throws Declined {
    return new InputRelation(database, source, columns, Purpose.LOAD, progress);
  }

  /** Reading it fails unless a look at every value would infer what this sample did. */
  public static InputRelation proving(
      DuckDb database, InputFiles source, Inference sample, Progress progress) throws Declined {
    return new InputRelation(database, source, narrowColumns(sample), Purpose.PROVE, progress);
  }

  /**
   * Shows a sample some of the values that do not fit it, and says whether that has changed its
   * types.
   */
  public static boolean widen(
      DuckDb database, InputFiles source, Inference sample, Progress progress) throws Declined {
    List<Column> before = narrowColumns(sample);
    String misfits =
        "FROM (%s) WHERE coalesce(%s) IS NOT NULL LIMIT %s"
            .formatted(
                new InputRelation(database, source, before, Purpose.FIND_MISFITS, progress)
                    .relation.sql(),
                IntStream.range(0, before.size()).mapToObj(Sql::column).collect(joining(", ")),
                MAX_MISFITS);
    for (List<@Nullable String> row :
        database.run(misfits, progress, result -> texts(result, before.size()))) {
      for (int i = 0; i < row.size(); i++) {
        String text = row.get(i);
        if (text != null) {
          sample.observe(i, text);
        }
      }
    }
    return !narrowColumns(sample).equals(before);
  }

  public Relation relation() {
    return relation;
  }

  /** What the user should know, once the relation has been read. */
  public List<String> remarks() {
    if (functions.quotedNulls().total() > 0) {
      remarks.addAll(List.of(PlainCsv.quotedNullsRemark(source.name())));
    }
    remarks.countPadded(functions.padded().total());
    return remarks.about(source);
  }

  private static List<Column> narrowColumns(Inference sample) throws Declined {
    return sample.narrowColumns().orElseThrow(() -> new Declined("the sample leaves a type open"));
  }

  private static List<@Nullable String> texts(ResultSet row, int width) throws SQLException {
    List<@Nullable String> texts = new ArrayList<>();
    for (int i = 1; i <= width; i++) {
      texts.add(row.getString(i));
    }
    return texts;
  }

  private FileUnion.Member csv(FileRows file) throws Declined, IOException {
    PlainCsv csv = file.records().plainCsv().orElseThrow(() -> new Declined("it is not plain CSV"));
    if (!csv.isRegular(progress)) {
      throw new Declined("it is not regular CSV");
    }
    Input input = csv.input();
    bytes += input.size() / (input.isGzipped() ? 1 : COMPRESSION);
    CsvColumns fields =
        new CsvColumns(csv, file.records().names().size(), functions, purpose != Purpose.LOAD);
    List<@Nullable String> values =
        values(file, purpose == Purpose.FIND_MISFITS ? fields::misfit : fields::value);
    return new FileUnion.Member(
        input.file(), rowBytes(file.records()), fields.reading(values), constants(file), null);
  }

  /** Goes by the first rows. */
  private static long rowBytes(Records records) {
    long length = 0;
    int rows = 0;
    for (@Nullable RawValue[] cells;
        rows < MEASURED_ROWS && (cells = records.next()) != null;
        rows++) {
      for (RawValue cell : cells) {
        length += cell instanceof RawValue.Text text ? text.text().length() : 0;
      }
    }
    return length / Math.max(1, rows);
  }

  private FileUnion.Member parquet(Input input, FileRows file) throws Declined, IOException {
    if (input.isGzipped()) {
      throw new Declined("it is gzipped Parquet");
    }
    bytes += input.size();
    ParquetFields stored = new ParquetFields(input.file(), FieldMatch.BY_NAME);
    List<@Nullable String> values =
        values(
            file,
            (field, column) -> {
              Column from = stored.fields().get(field);
              if (!innerNames(from.type()).equals(innerNames(column.type()))) {
                throw new Declined("a struct has other fields than its column");
              }
              return Conversion.BY_POSITION.value(stored.value(field), from, column);
            });
    return new FileUnion.Member(
        input.file(), stored.rowBytes(), stored.reading(values), constants(file), null);
  }

  private interface Field {
    String value(int field, Column column) throws Declined;
  }

  private List<@Nullable String> values(FileRows file, Field fields) throws Declined {
    List<@Nullable String> values = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      int field = file.fieldOf(i);
      if (field >= 0 && file.fromFolder(i) != null) {
        throw new Declined("a field and a folder are for the same column");
      }
      values.add(
          field >= 0
              ? fields.value(field, columns.get(i))
              : purpose == Purpose.FIND_MISFITS || columns.get(i).type().equals(Type.NULL)
                  ? "NULL"
                  : null);
    }
    if (IntStream.range(0, columns.size()).allMatch(i -> file.fieldOf(i) < 0)) {
      throw new Declined("no field is a column");
    }
    return values;
  }

  private Map<Integer, @Nullable Object> constants(FileRows file) {
    Map<Integer, @Nullable Object> constants = new HashMap<>();
    IntStream.range(0, columns.size()).forEach(i -> constants.put(i, file.constant(i)));
    return constants;
  }

  private static List<Object> innerNames(Type type) {
    if (type instanceof Type.ArrayOf array) {
      return innerNames(array.element());
    }
    if (type instanceof Type.MapOf map) {
      return List.of(innerNames(map.key()), innerNames(map.value()));
    }
    return type instanceof Type.Struct struct
        ? struct.fields().stream()
            .<Object>map(field -> List.of(field.name(), innerNames(field.type())))
            .toList()
        : List.of();
  }
}
