package dev.tarn.formats.delta;

import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.formats.delta.kernel.LiveFile;
import dev.tarn.formats.table.FileLayout;
import dev.tarn.formats.table.FileSink;
import dev.tarn.formats.table.FileStatistics;
import dev.tarn.storage.FileEntry;
import dev.tarn.storage.Location;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.jspecify.annotations.Nullable;

/** The data files that a commit adds. */
final class AddedFiles implements FileSink {
  private final Location table;
  private final String root;
  private final WritePlan plan;
  private final List<Integer> partitions;
  private final List<LiveFile> files = new ArrayList<>();

  /**
   * The files go below {@code root}, a path in the table's folder that is empty or ends in a slash.
   */
  AddedFiles(Location table, String root, WritePlan plan) {
    this.table = table;
    this.root = root;
    this.plan = plan;
    this.partitions = plan.partitioning().partitionPositions();
  }

  List<LiveFile> files() {
    return files;
  }

  @Override
  public FileLayout layout() {
    List<Expression> terms =
        partitions.stream().map(i -> Expression.field(plan.columns().get(i).name())).toList();
    return new FileLayout(
        table,
        plan.physical(),
        plan.storedPositions(),
        terms,
        List.of(),
        plan.codec(),
        FileLayout.USUAL_ZSTD_LEVEL,
        FileLayout.USUAL_FILE_BYTES);
  }

  /** The values as the log spells them. */
  @Override
  public Row partitionOf(Row row) {
    @Nullable Object[] texts = new Object[partitions.size()];
    Arrays.setAll(
        texts,
        i ->
            PartitionValues.format(
                plan.columns().get(partitions.get(i)), row.get(partitions.get(i))));
    return Row.of(texts);
  }

  @Override
  public Location locate(Row partition, String name) {
    return table.resolve(folder(partition) + name);
  }

  @Override
  public void add(FileEntry file, Row partition, ParquetMetadata footer) {
    List<Column> columns = plan.partitioning().data(plan.physical());
    // The log holds a URI, and the percent sign is all in these names that needs care.
    String uri = (folder(partition) + file.name()).replace("%", "%25");
    files.add(
        new LiveFile(
            uri,
            file.size(),
            file.modified().toEpochMilli(),
            values(partition),
            null,
            LoggedStatistics.spell(
                FileStatistics.of(footer, columns), columns, plan.indexedColumns()),
            null));
  }

  private String folder(Row partition) {
    return root + PartitionValues.folders(values(partition));
  }

  private Map<String, @Nullable String> values(Row partition) {
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    for (int i = 0; i < partitions.size(); i++) {
      values.put(plan.physical().get(partitions.get(i)).name(), (String) partition.get(i));
    }
    return values;
  }
}
