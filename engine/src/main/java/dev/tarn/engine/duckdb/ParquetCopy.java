package dev.tarn.engine.duckdb;

import static java.util.stream.Collectors.joining;

import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.engine.progress.Progress;
import dev.tarn.formats.rows.TableWriter;
import dev.tarn.formats.table.FileLayout;
import dev.tarn.storage.StagingFolder;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Writes a relation to Parquet. */
public final class ParquetCopy {
  private ParquetCopy() {}

  /** Writes one file, with the rows in their order, and gives their number. */
  public static long toFile(DuckDb database, Relation rows, Path file, Progress progress)
      throws Declined {
    List<Integer> all = IntStream.range(0, rows.columns().size()).boxed().toList();
    String copy =
        "COPY (SELECT %s FROM (%s)) TO %s (FORMAT parquet, RETURN_FILES)"
            .formatted(values(rows, rows.columns(), all), rows.sql(), Sql.literal(file));
    return database.run(copy, progress, result -> result.getLong(1)).get(0);
  }

  /** Writes data files, and makes all or none of them part of a table's commit. */
  public static void toTable(DuckDb database, Relation rows, TableWriter table, Progress progress)
      throws Declined {
    FileLayout layout =
        table.layout().orElseThrow(() -> new Declined("the format arranges its rows itself"));
    try (StagingFolder folder = table.draftFolder()) {
      List<Written> files = drafts(database, rows, layout, folder.path(), progress);
      if (!files.stream().allMatch(file -> table.canPartition(file.sample()))) {
        throw new Declined("the format refuses the value of a partition");
      }
      progress.advance(files.stream().mapToLong(Written::rows).sum(), 1);
      files.forEach(file -> table.addFile(file.path(), file.sample()));
    }
  }

  private static List<Written> drafts(
      DuckDb database, Relation rows, FileLayout layout, Path folder, Progress progress)
      throws Declined {
    PartitionKeys keys = new PartitionKeys(rows.columns(), layout);
    // DuckDB keeps the order of rows only in a single file.
    boolean single = keys.isEmpty() && rows.bytes() <= 2 * layout.fileBytes();
    String copy =
        "COPY (SELECT %s%s FROM (%s)) TO %s (%s, RETURN_STATS%s)"
            .formatted(
                values(rows, layout.stored(), layout.positions()),
                keys.values(),
                rows.sql(),
                Sql.literal(single ? folder.resolve(TableWriter.newFileName()) : folder),
                options(layout),
                single
                    ? ""
                    : ", FILENAME_PATTERN 'part-{uuidv7}', FILE_SIZE_BYTES "
                        + layout.fileBytes()
                        + keys.option());
    return database.run(copy, progress, file -> written(file, keys)).stream()
        .filter(file -> file.rows() > 0)
        .sorted(Comparator.comparing(Written::path))
        .toList();
  }

  private record Written(Path path, long rows, Row sample) {}

  private static Written written(ResultSet file, PartitionKeys keys) throws SQLException {
    return new Written(
        Path.of(file.getString("filename")),
        file.getLong("count"),
        keys.sample(keys.isEmpty() ? Map.of() : (Map<?, ?>) file.getObject("partition_keys")));
  }

  private static String values(Relation rows, List<Column> stored, List<Integer> positions)
      throws Declined {
    // DuckDB would not work out, and so not check, a column that is neither stored nor a partition.
    var unused = Sql.type(new Type.Struct(stored));
    StringJoiner values = new StringJoiner(", ");
    for (int i : positions) {
      values.add(
          Conversion.BY_POSITION.value(Sql.column(i), rows.columns().get(i), stored.get(i))
              + " AS "
              + Sql.name(stored.get(i).name()));
    }
    return values.toString();
  }

  private static String options(FileLayout layout) {
    String ids = ids(layout.inFile());
    return "FORMAT parquet, COMPRESSION "
        + layout.codec().name()
        + (layout.codec() == CompressionCodecName.ZSTD
            ? ", COMPRESSION_LEVEL " + layout.zstdLevel()
            : "")
        + (ids.isEmpty() ? "" : ", FIELD_IDS {" + ids + "}");
  }

  private static String ids(List<Column> fields) {
    return fields.stream()
        .filter(field -> field.id() != Column.NO_ID)
        .map(
            field ->
                "%s: {__duckdb_field_id: %s, %s}"
                    .formatted(Sql.name(field.name()), field.id(), ids(parts(field.type()))))
        .collect(joining(", "));
  }

  private static List<Column> parts(Type type) {
    if (type instanceof Type.ArrayOf array) {
      return List.of(Column.of("element", array.element()).withId(array.elementId()));
    }
    if (type instanceof Type.MapOf map) {
      return List.of(
          Column.of("key", map.key()).withId(map.keyId()),
          Column.of("value", map.value()).withId(map.valueId()));
    }
    return type instanceof Type.Struct struct ? struct.fields() : List.of();
  }
}
