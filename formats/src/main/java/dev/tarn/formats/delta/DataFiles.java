package dev.tarn.formats.delta;

import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.formats.parquet.ParquetFile;
import dev.tarn.formats.parquet.ParquetRowWriter;
import dev.tarn.formats.partition.PartitionFiles;
import dev.tarn.formats.partition.PartitionFiles.DataFile;
import dev.tarn.formats.partition.WriteLimits;
import dev.tarn.storage.FileEntry;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.SingleAction;
import io.delta.kernel.internal.data.GenericRow;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The data files of one write, and the actions that add them to the table. A partition is its
 * values as the log spells them.
 */
final class DataFiles implements PartitionFiles<List<@Nullable String>> {
  private static final Logger LOG = LoggerFactory.getLogger(DataFiles.class);

  private final Storage storage;
  private final Location table;
  private final WritePlan plan;
  private final WriteLimits limits;
  private final List<Integer> storedPositions;
  private final List<Location> begun = new ArrayList<>();
  private final List<io.delta.kernel.data.Row> actions = new ArrayList<>();

  DataFiles(Storage storage, Location table, WritePlan plan, WriteLimits limits) {
    this.storage = storage;
    this.table = table;
    this.plan = plan;
    this.limits = limits;
    this.storedPositions = plan.storedPositions();
  }

  @Override
  public List<@Nullable String> partitionOf(Row row) {
    List<@Nullable String> values = new ArrayList<>();
    for (int i : plan.partitioning().partitionPositions()) {
      values.add(PartitionValues.format(plan.columns().get(i), row.get(i)));
    }
    return values;
  }

  @Override
  public DataFile begin(List<@Nullable String> partition) throws IOException {
    List<Column> columns = plan.partitioning().partitions(plan.physical());
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    StringBuilder folder = new StringBuilder();
    for (int i = 0; i < columns.size(); i++) {
      values.put(columns.get(i).name(), partition.get(i));
      folder.append(PartitionValues.folder(columns.get(i).name(), partition.get(i))).append('/');
    }
    storage.createFolders(table.resolve(folder.toString()));
    String name = folder + "part-" + UUID.randomUUID() + ".parquet";
    begun.add(table.resolve(name));
    return new OpenFile(name, values);
  }

  /** An action for each file that has been ended, and so is on the disk. */
  List<io.delta.kernel.data.Row> actions() {
    return actions;
  }

  /** Deletes every file. The folders stay, since another append may be about to use them. */
  void discard() {
    for (Location file : begun) {
      try {
        storage.delete(file);
      } catch (IOException e) {
        LOG.warn("Could not delete the uncommitted file {}", file, e);
      }
    }
  }

  private final class OpenFile implements DataFile {
    private final String name;
    private final Map<String, @Nullable String> values;
    private final ParquetRowWriter writer;
    private final FileStatistics statistics;

    OpenFile(String name, Map<String, @Nullable String> values) throws IOException {
      this.name = name;
      this.values = values;
      this.statistics =
          new FileStatistics(plan.partitioning().data(plan.physical()), plan.indexedColumns());
      this.writer =
          new ParquetRowWriter(
              new ParquetFile(storage, table.resolve(name)),
              storedPositions.stream().map(plan.physical()::get).toList(),
              plan.codec(),
              limits.rowGroupBytes(!values.isEmpty()));
    }

    @Override
    public void write(Row row) throws IOException {
      @Nullable Object[] stored = new Object[storedPositions.size()];
      Arrays.setAll(stored, i -> row.get(storedPositions.get(i)));
      Row data = Row.of(stored);
      writer.write(data);
      statistics.add(data);
    }

    @Override
    public long size() {
      return writer.size();
    }

    @Override
    public void end() throws IOException {
      writer.close();
      actions.add(action(storage.describe(table.resolve(name))));
    }

    @Override
    public void abandon() throws IOException {
      writer.close();
    }

    private io.delta.kernel.data.Row action(FileEntry file) {
      StructType add = AddFile.FULL_SCHEMA;
      // The log holds a URI, and the percent sign is all in these names that needs care.
      String uri = name.replace("%", "%25");
      return SingleAction.createAddFileSingleAction(
          new GenericRow(
              add,
              Map.of(
                  add.indexOf("path"), uri,
                  add.indexOf("partitionValues"), VectorUtils.stringStringMapValue(values),
                  add.indexOf("size"), file.size(),
                  add.indexOf("modificationTime"), file.modified().toEpochMilli(),
                  add.indexOf("dataChange"), true,
                  add.indexOf("stats"), statistics.toJson())));
    }
  }

  /** Whether a file has a name that this class gives. */
  static boolean isOwnName(String name) {
    return name.matches("part-\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}\\.parquet");
  }
}
