package dev.tarn.engine.duckdb;

import static java.util.stream.Collectors.joining;

import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.engine.progress.Progress;
import dev.tarn.formats.rows.TableWriter;
import dev.tarn.formats.table.FileLayout;
import dev.tarn.storage.StagingFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Writes a relation to Parquet. */
public final class ParquetCopy {
  /** DuckDB's own limit, which alone would make groups of long rows too large for memory. */
  private static final long GROUP_ROWS = 122_880;

  private static final long GROUP_BYTES = 32 << 20;

  private ParquetCopy() {}

  /** Writes one file, with the rows in their order, and gives their number. */
  public static long toFile(DuckDb database, Relation rows, Path file, Progress progress)
      throws Declined {
    keepNullable(database);
    List<Integer> all = IntStream.range(0, rows.columns().size()).boxed().toList();
    String copy =
        "COPY (SELECT %s FROM (%s)) TO %s (%s, RETURN_FILES)"
            .formatted(
                values(rows, rows.columns(), all), rows.sql(), Sql.literal(file), format(rows));
    return database.run(copy, progress, result -> result.getLong(1)).get(0);
  }

  /**
   * Writes data files, and makes all or none of them part of a table's commit. Gives the number of
   * rows.
   */
  public static long toTable(DuckDb database, Relation rows, TableWriter table, Progress progress)
      throws Declined {
    FileLayout layout =
        table.layout().orElseThrow(() -> new Declined("the format arranges its rows itself"));
    if (layout.inFile().stream().anyMatch(ParquetCopy::hasRequiredFieldInNullableStruct)) {
      throw new Declined("it cannot mark a struct's field as required");
    }
    try (StagingFolder folder = table.draftFolder()) {
      List<Written> files =
          database.isSealed()
              ? draftsUnderSeal(database, rows, layout, folder.path(), progress)
              : drafts(database, rows, layout, folder.path(), progress);
      if (!files.stream().allMatch(file -> table.canPartition(file.sample()))) {
        throw new Declined("the format refuses the value of a partition");
      }
      long count = files.stream().mapToLong(Written::rows).sum();
      progress.advance(count, 1);
      files.forEach(file -> table.addFile(file.path(), file.sample()));
      return count;
    }
  }

  /**
   * DuckDB marks every field as optional. Arrow's readers then take such a field for null wherever
   * its struct is, and refuse the table.
   */
  private static boolean hasRequiredFieldInNullableStruct(Column column) {
    List<Column> parts = parts(column.type());
    return (column.nullable()
            && column.type() instanceof Type.Struct
            && !parts.stream().allMatch(Column::nullable))
        || parts.stream().anyMatch(ParquetCopy::hasRequiredFieldInNullableStruct);
  }

  private static List<Written> drafts(
      DuckDb database, Relation rows, FileLayout layout, Path folder, Progress progress)
      throws Declined {
    keepNullable(database);
    PartitionKeys keys = new PartitionKeys(rows.columns(), layout);
    // DuckDB keeps the order of rows only in a single file.
    boolean single = keys.isEmpty() && FileLayout.fitsOneFile(rows.bytes(), layout.fileBytes());
    String copy =
        "COPY (SELECT %s%s FROM (%s)) TO %s (%s, RETURN_STATS%s)"
            .formatted(
                values(rows, layout.stored(), layout.positions()),
                keys.values(),
                rows.sql(),
                Sql.literal(single ? folder.resolve(TableWriter.newFileName()) : folder),
                format(rows) + options(layout) + SortKeys.option(rows.columns(), layout),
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

  private static List<Written> draftsUnderSeal(
      DuckDb database, Relation rows, FileLayout layout, Path folder, Progress progress)
      throws Declined {
    try (StagingFolder own = new StagingFolder(Files.createDirectory(database.newFile()))) {
      List<Written> moved = new ArrayList<>();
      for (Written file : drafts(database, rows, layout, own.path(), progress)) {
        Path path = Files.move(file.path(), folder.resolve(TableWriter.newFileName()));
        moved.add(new Written(path, file.rows(), file.sample()));
      }
      return moved;
    } catch (IOException e) {
      throw new Declined(e);
    }
  }

  /** Otherwise a nullable column that happens to have no nulls is written as a required one. */
  private static void keepNullable(DuckDb database) throws Declined {
    database.disableOptimizers(List.of("statistics_propagation"));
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
    Sql.requireDistinct(stored);
    StringJoiner values = new StringJoiner(", ");
    for (int i : positions) {
      values.add(
          Conversion.BY_POSITION.value(Sql.column(i), rows.columns().get(i), stored.get(i))
              + " AS "
              + Sql.name(stored.get(i).name()));
    }
    return values.toString();
  }

  private static String format(Relation rows) {
    return "FORMAT parquet, ROW_GROUP_SIZE " + Math.min(GROUP_ROWS, GROUP_BYTES / rows.rowBytes());
  }

  private static String options(FileLayout layout) {
    String ids = ids(layout.inFile());
    return ", COMPRESSION "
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
