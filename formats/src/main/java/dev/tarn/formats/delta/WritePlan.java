package dev.tarn.formats.delta;

import dev.tarn.api.type.Column;
import dev.tarn.formats.delta.kernel.AlterAmendment;
import dev.tarn.formats.delta.kernel.TransactionState;
import dev.tarn.formats.table.FileLayout;
import io.delta.kernel.Transaction;
import io.delta.kernel.engine.Engine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;

/**
 * What decides the content of an append's data files.
 *
 * @param physical the same columns, as data files name them
 * @param indexedColumns how many leaf columns get statistics
 */
record WritePlan(
    List<Column> columns,
    List<Column> physical,
    Partitioning partitioning,
    int indexedColumns,
    CompressionCodecName codec) {
  /** For the metadata that a transaction leaves, after any edit. */
  static WritePlan of(Transaction transaction, Engine engine, AlterAmendment.@Nullable Edit edit) {
    String schema = edit == null ? transaction.getSchema(engine).toJson() : edit.schema();
    TransactionState state = TransactionState.of(transaction, engine);
    Map<String, String> configuration = new HashMap<>(state.configuration());
    if (edit != null) {
      configuration.putAll(edit.set());
    }
    Set<String> features = state.writerFeatures();
    List<Column> columns = SchemaReader.logical(schema);
    return new WritePlan(
        columns,
        FileIds.forWriting(schema, ColumnMapping.of(configuration)),
        Partitioning.of(columns, transaction.getPartitionColumns(engine)),
        indexedColumns(configuration, features),
        FileLayout.codec(configuration.getOrDefault("delta.parquet.compression.codec", "snappy")));
  }

  /** The plan for files that have one more column. */
  WritePlan with(Column column) {
    List<Column> wider = Stream.concat(columns.stream(), Stream.of(column)).toList();
    return new WritePlan(
        wider,
        Stream.concat(physical.stream(), Stream.of(column)).toList(),
        Partitioning.of(
            wider, partitioning.partitions(columns).stream().map(Column::name).toList()),
        indexedColumns,
        codec);
  }

  /** Whether files written by this plan are right for a table that now has {@code current}. */
  boolean fits(WritePlan current) {
    return physical.equals(current.physical) && partitioning.equals(current.partitioning);
  }

  /**
   * The positions in a row of the values that a data file holds, in the file's order. It repeats
   * the partition columns after the others, as some features demand, and as some of a mirror's
   * readers need to get their values right.
   */
  List<Integer> storedPositions() {
    List<Integer> positions = new ArrayList<>(partitioning.dataPositions());
    positions.addAll(partitioning.partitionPositions());
    return positions;
  }

  private static int indexedColumns(Map<String, String> configuration, Set<String> features) {
    int count =
        Integer.parseInt(configuration.getOrDefault("delta.dataSkippingNumIndexedCols", "32"));
    // Where particular columns must have statistics, those of all columns include them.
    boolean all =
        count < 0
            || configuration.containsKey("delta.dataSkippingStatsColumns")
            || features.contains("clustering");
    return all ? Integer.MAX_VALUE : count;
  }
}
