package dev.tarn.formats.parquet;

import dev.tarn.api.type.Type;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.jspecify.annotations.Nullable;

/** What a footer says of each field's values, over all row groups. Arrays and maps have nothing. */
public final class FooterValues {
  private final Map<List<String>, List<ColumnChunkMetaData>> chunks;

  public FooterValues(ParquetMetadata footer) {
    chunks =
        footer.getBlocks().stream()
            .flatMap(group -> group.getColumns().stream())
            .collect(Collectors.groupingBy(chunk -> List.of(chunk.getPath().toArray())));
  }

  /** Null if they were not counted. */
  public @Nullable Long nulls(List<String> path) {
    List<ColumnChunkMetaData> parts = chunks.get(path);
    return parts == null || parts.stream().anyMatch(chunk -> !chunk.getStatistics().isNumNullsSet())
        ? null
        : parts.stream().mapToLong(chunk -> chunk.getStatistics().getNumNulls()).sum();
  }

  /** The lower and the upper bound, or nothing unless every row group with a value has both. */
  public List<Object> bounds(List<String> path, Type type) {
    Statistics<?> all = null;
    for (ColumnChunkMetaData chunk : chunks.getOrDefault(path, List.of())) {
      Statistics<?> part = chunk.getStatistics();
      if (!part.hasNonNullValue()) {
        if (part.getNumNulls() != chunk.getValueCount()) {
          return List.of();
        }
      } else if (all == null) {
        all = part.copy();
      } else {
        all.mergeStatistics(part);
      }
    }
    return all == null || isNaN(all.genericGetMin()) || isNaN(all.genericGetMax())
        ? List.of()
        : List.of(
            PrimitiveDecoder.decode(type, all.type(), all.genericGetMin()),
            PrimitiveDecoder.decode(type, all.type(), all.genericGetMax()));
  }

  private static boolean isNaN(Object value) {
    return value instanceof Number number && Double.isNaN(number.doubleValue());
  }
}
