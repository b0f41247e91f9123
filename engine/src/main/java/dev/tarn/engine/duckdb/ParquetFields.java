package dev.tarn.engine.duckdb;

import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.parquet.FieldMatch;
import dev.tarn.formats.parquet.Footers;
import dev.tarn.formats.parquet.LegacyCalendar;
import dev.tarn.formats.parquet.ParquetFile;
import dev.tarn.formats.parquet.StoredColumns;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** The fields of a Parquet file, if DuckDB gives them the same values as Tarn's own reader. */
public final class ParquetFields {
  /** DuckDB's own columns and {@link FileUnion}'s, which a file's would hide. */
  private static final Pattern RESERVED = Pattern.compile("(?i)file_index|file_row_number|tarn_.*");

  /** A writer may leave NaN out of the bounds, by which DuckDB passes over row groups. */
  static final String OPTIONS = ", can_have_nan = true";

  private final ParquetFile path;
  private final ParquetMetadata footer;
  private final MessageType schema;
  private final List<Column> fields;
  private final boolean bySpark;

  /** The names of the fields whose {@link #value}s are wanted. */
  private final Set<String> used = new HashSet<>();

  public ParquetFields(Path local, FieldMatch match) throws Declined, IOException {
    this.path = ParquetFile.local(local);
    this.footer = Footers.of(path);
    FileMetaData file = footer.getFileMetaData();
    this.schema = match.identify().apply(file.getSchema());
    this.fields = withKnownNulls(StoredColumns.withIds(schema), footer);
    this.bySpark = file.getKeyValueMetaData().containsKey("org.apache.spark.version");
    Sql.requireDistinct(fields);
    if (fields.stream().anyMatch(field -> RESERVED.matcher(field.name()).matches())) {
      throw new Declined("a field has a reserved name");
    }
    if ((LegacyCalendar.mayBeUsedBy(file) && hasDays(schema)) || !StoredColumns.isCurrent(schema)) {
      throw new Declined("the file is stored in an outdated way");
    }
    if (schema.getColumns().stream()
        .anyMatch(
            leaf -> StoredColumns.isSpatial(leaf.getPrimitiveType().getLogicalTypeAnnotation()))) {
      throw new Declined("DuckDB would encode the file's shapes anew");
    }
  }

  /** A check for nulls would keep DuckDB from passing over row groups by a NOT NULL column. */
  private static List<Column> withKnownNulls(List<Column> fields, ParquetMetadata footer) {
    Set<String> mayHaveNulls = new HashSet<>();
    for (BlockMetaData group : footer.getBlocks()) {
      for (ColumnChunkMetaData chunk : group.getColumns()) {
        if (chunk.getStatistics() == null || chunk.getStatistics().getNumNulls() != 0) {
          mayHaveNulls.add(chunk.getPath().toArray()[0]);
        }
      }
    }
    MessageType stored = footer.getFileMetaData().getSchema();
    return IntStream.range(0, fields.size())
        .mapToObj(
            i ->
                mayHaveNulls.contains(stored.getFieldName(i))
                    ? fields.get(i)
                    : fields.get(i).withNullable(false))
        .toList();
  }

  /** The fields, in the types of their {@link #value}s. */
  public List<Column> fields() {
    return fields;
  }

  /** The SQL for a field's value. */
  public String value(int field) throws Declined {
    org.apache.parquet.schema.Type stored = schema.getType(field);
    Type type = fields.get(field).type();
    String name = Sql.name(stored.getName());
    used.add(stored.getName());
    if (hasInt96(stored)) {
      // DuckDB drops their nanoseconds, which Spark never writes.
      if (!bySpark || !stored.isPrimitive()) {
        throw new Declined("'%s' has INT96 values".formatted(stored.getName()));
      }
      // It also misreads those of far years.
      return Sql.checked(
          "make_timestamptz(epoch_us(%s))".formatted(name),
          "%1$s IS NULL OR (isfinite(%1$s) AND year(%1$s) BETWEEN 1 AND 9999)".formatted(name));
    }
    return type.equals(Type.NULL) ? "NULL" : "CAST(%s AS %s)".formatted(name, Sql.type(type));
  }

  /** How to read the file, given the SQL for each column. */
  public FileUnion.Reading reading(List<@Nullable String> values) throws Declined, IOException {
    ChunkChecks.require(path, usedChunks());
    // A writer may or may not mark a column without nulls as required.
    return new FileUnion.Reading(
        "read_parquet",
        OPTIONS,
        schema.toString().replace("required ", "optional "),
        List.of(),
        "true",
        values);
  }

  /** About the size of a row's {@link #value}s, unpacked. */
  public long rowBytes() {
    long rows = footer.getBlocks().stream().mapToLong(BlockMetaData::getRowCount).sum();
    return usedChunks().stream().mapToLong(ColumnChunkMetaData::getTotalUncompressedSize).sum()
        / Math.max(1, rows);
  }

  private List<ColumnChunkMetaData> usedChunks() {
    return footer.getBlocks().stream()
        .flatMap(group -> group.getColumns().stream())
        .filter(chunk -> used.contains(chunk.getPath().toArray()[0]))
        .toList();
  }

  private static boolean hasDays(MessageType schema) {
    return hasInt96(schema)
        || schema.getColumns().stream()
            .map(column -> column.getPrimitiveType().getLogicalTypeAnnotation())
            .anyMatch(
                type ->
                    type instanceof DateLogicalTypeAnnotation
                        || type instanceof TimestampLogicalTypeAnnotation);
  }

  private static boolean hasInt96(org.apache.parquet.schema.Type stored) {
    return stored.isPrimitive()
        ? stored.asPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.INT96
        : stored.asGroupType().getFields().stream().anyMatch(ParquetFields::hasInt96);
  }
}
