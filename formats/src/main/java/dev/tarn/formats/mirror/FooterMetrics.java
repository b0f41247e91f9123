package dev.tarn.formats.mirror;

import dev.tarn.formats.iceberg.DecimalBounds;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** A file's statistics, from its footer: those in a source's own metadata may be rounded. */
final class FooterMetrics {
  private final Schema schema;
  private final Set<Integer> unbounded = new HashSet<>();
  private final Set<Integer> uncounted = new HashSet<>();

  private FooterMetrics(Schema schema) {
    this.schema = schema;
  }

  static Metrics of(ParquetMetadata footer, Schema schema, NameMapping mapping) {
    Metrics all =
        ParquetUtil.footerMetrics(footer, Stream.empty(), MetricsConfig.getDefault(), mapping);
    FooterMetrics metrics = new FooterMetrics(schema);
    metrics.findGaps(footer, mapping);
    return new Metrics(
        all.recordCount(),
        metrics.ours(all.columnSizes(), Set.of()),
        metrics.ours(all.valueCounts(), Set.of()),
        metrics.ours(all.nullValueCounts(), metrics.uncounted),
        null,
        metrics.lowerBounds(all.lowerBounds()),
        metrics.bounds(all.upperBounds()));
  }

  /**
   * A row group with a NaN or a very long value has no bounds. Iceberg's library passes over it,
   * and would give the file those of the other groups.
   */
  private void findGaps(ParquetMetadata footer, NameMapping mapping) {
    MessageType stored = footer.getFileMetaData().getSchema();
    MessageType numbered =
        ParquetSchemaUtil.hasIds(stored)
            ? stored
            : ParquetSchemaUtil.applyNameMapping(stored, mapping);
    for (BlockMetaData group : footer.getBlocks()) {
      for (ColumnChunkMetaData chunk : group.getColumns()) {
        var id = numbered.getType(chunk.getPath().toArray()).getId();
        Statistics<?> known = chunk.getStatistics();
        if (id != null && !known.isNumNullsSet()) {
          uncounted.add(id.intValue());
        }
        if (id != null
            && !known.hasNonNullValue()
            && known.getNumNulls() != chunk.getValueCount()) {
          unbounded.add(id.intValue());
        }
      }
    }
  }

  private Map<Integer, ByteBuffer> lowerBounds(@Nullable Map<Integer, ByteBuffer> stored) {
    Map<Integer, ByteBuffer> bounds = bounds(stored);
    bounds.replaceAll(
        (id, bound) ->
            schema.findType(id) instanceof Types.DecimalType type
                ? Conversions.toByteBuffer(
                    type, DecimalBounds.lower(type, Conversions.fromByteBuffer(type, bound)))
                : bound);
    return bounds;
  }

  /** In the type that each column has now, which may be wider than the file's. */
  private Map<Integer, ByteBuffer> bounds(@Nullable Map<Integer, ByteBuffer> stored) {
    Map<Integer, ByteBuffer> bounds = ours(stored, unbounded);
    bounds.replaceAll(
        (id, bound) -> {
          Type type = schema.findType(id);
          return type.typeId() == Type.TypeID.LONG || type.typeId() == Type.TypeID.DOUBLE
              ? Conversions.toByteBuffer(type, Conversions.fromByteBuffer(type, bound))
              : bound;
        });
    return bounds;
  }

  /** Leaves out the fields that only the file has. */
  private <V> Map<Integer, V> ours(@Nullable Map<Integer, V> byId, Set<Integer> unknown) {
    Map<Integer, V> kept = byId == null ? new HashMap<>() : new HashMap<>(byId);
    kept.keySet().removeIf(id -> unknown.contains(id) || schema.findField(id) == null);
    return kept;
  }
}
