package dev.tarn.formats.iceberg.rows;

import dev.tarn.formats.iceberg.DecimalBounds;
import dev.tarn.formats.iceberg.TypeReader;
import dev.tarn.formats.table.FileStatistics;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.BinaryUtil;
import org.apache.iceberg.util.UnicodeUtil;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.jspecify.annotations.Nullable;

/** A data file's statistics, to and from the metrics of its manifest entry. */
final class FileMetrics {
  private FileMetrics() {}

  /** Those of the top-level columns. */
  static FileStatistics read(ContentFile<?> file, Schema schema) {
    Map<List<String>, FileStatistics.Values> columns = new HashMap<>();
    if (file.nullValueCounts() != null) {
      for (Types.NestedField field : schema.columns()) {
        if (field.type().isPrimitiveType()
            && !(field.type() instanceof Types.GeometryType
                || field.type() instanceof Types.GeographyType)) {
          columns.put(
              List.of(field.name()),
              new FileStatistics.Values(
                  bound(file.lowerBounds(), field),
                  bound(file.upperBounds(), field),
                  file.nullValueCounts().get(field.fieldId())));
        }
      }
    }
    return new FileStatistics(file.recordCount(), columns);
  }

  private static @Nullable Object bound(
      @Nullable Map<Integer, ByteBuffer> bounds, Types.NestedField field) {
    return bounds == null
        ? null
        : IcebergValues.external(
            field.type(), Conversions.fromByteBuffer(field.type(), bounds.get(field.fieldId())));
  }

  /** As much as the table's properties ask for. */
  static Metrics of(ParquetMetadata footer, Schema schema, MetricsConfig wanted) {
    FileStatistics statistics = FileStatistics.of(footer, TypeReader.columns(schema.asStruct()));
    Metrics metrics =
        new Metrics(
            statistics.rows(),
            sizes(footer),
            new HashMap<>(),
            new HashMap<>(),
            new HashMap<>(),
            new HashMap<>(),
            new HashMap<>());
    statistics
        .columns()
        .forEach(
            (path, values) -> {
              Types.NestedField field = find(schema.asStruct(), path);
              MetricsModes.MetricsMode mode = wanted.columnMode(field.fieldId());
              if (values.nulls() != null && !mode.equals(MetricsModes.None.get())) {
                metrics.valueCounts().put(field.fieldId(), statistics.rows());
                metrics.nullValueCounts().put(field.fieldId(), values.nulls());
                addBounds(metrics, field, values, mode);
              }
            });
    return metrics;
  }

  private static void addBounds(
      Metrics metrics,
      Types.NestedField field,
      FileStatistics.Values values,
      MetricsModes.MetricsMode mode) {
    if (values.lower() == null || values.upper() == null) {
      return;
    }
    if (values.lower() instanceof Float || values.lower() instanceof Double) {
      metrics.nanValueCounts().put(field.fieldId(), 0L);
    }
    // Parquet orders UUIDs by their bytes, and Iceberg's Java library as signed numbers.
    if (mode.equals(MetricsModes.Counts.get()) || field.type().typeId() == Type.TypeID.UUID) {
      return;
    }
    Object lower =
        DecimalBounds.lower(field.type(), IcebergValues.internal(field.type(), values.lower()));
    Object upper = IcebergValues.internal(field.type(), values.upper());
    if (mode instanceof MetricsModes.Truncate cut && field.type().typeId() == Type.TypeID.STRING) {
      lower = UnicodeUtil.truncateStringMin((String) lower, cut.length());
      upper = UnicodeUtil.truncateStringMax((String) upper, cut.length());
    } else if (mode instanceof MetricsModes.Truncate cut
        && field.type().typeId() == Type.TypeID.BINARY) {
      lower = BinaryUtil.truncateBinaryMin((ByteBuffer) lower, cut.length());
      upper = BinaryUtil.truncateBinaryMax((ByteBuffer) upper, cut.length());
    }
    metrics.lowerBounds().put(field.fieldId(), Conversions.toByteBuffer(field.type(), lower));
    if (upper != null) {
      metrics.upperBounds().put(field.fieldId(), Conversions.toByteBuffer(field.type(), upper));
    }
  }

  private static Types.NestedField find(Types.StructType struct, List<String> path) {
    Types.NestedField field = struct.field(path.get(0));
    return path.size() == 1
        ? field
        : find(field.type().asStructType(), path.subList(1, path.size()));
  }

  private static Map<Integer, Long> sizes(ParquetMetadata footer) {
    return footer.getBlocks().stream()
        .flatMap(group -> group.getColumns().stream())
        .collect(
            Collectors.toMap(
                chunk -> chunk.getPrimitiveType().getId().intValue(),
                ColumnChunkMetaData::getTotalSize,
                Long::sum));
  }
}
