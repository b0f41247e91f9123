package dev.tarn.formats.delta;

import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.formats.parquet.ParquetRowWriter;
import dev.tarn.formats.storage.DurableFiles;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.SingleAction;
import io.delta.kernel.internal.data.GenericRow;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The data files of one append, and the actions that add them to the table. */
final class DataFiles {
  private static final Logger LOG = LoggerFactory.getLogger(DataFiles.class);

  private final Path table;
  private final WritePlan plan;
  private final WriteLimits limits;
  private final List<Integer> storedPositions;
  private final List<Path> begun = new ArrayList<>();
  private final List<io.delta.kernel.data.Row> actions = new ArrayList<>();

  DataFiles(Path table, WritePlan plan, WriteLimits limits) {
    this.table = table;
    this.plan = plan;
    this.limits = limits;
    this.storedPositions = plan.storedPositions();
  }

  /** Starts on the partition with these values, as the log spells them. */
  Partition partition(List<@Nullable String> values) {
    return new Partition(values);
  }

  /** An action for each file that has been ended, and so is on the disk. */
  List<io.delta.kernel.data.Row> actions() {
    return actions;
  }

  /** Deletes every file. The folders stay, since another append may be about to use them. */
  void discard() {
    for (Path file : begun) {
      try {
        Files.deleteIfExists(file);
      } catch (IOException e) {
        LOG.warn("Could not delete the uncommitted file {}", file, e);
      }
    }
  }

  private record OpenFile(String name, ParquetRowWriter writer, FileStatistics statistics) {}

  /** The files of one partition, of which one at most is open. */
  final class Partition {
    private final Map<String, @Nullable String> values = new LinkedHashMap<>();
    private final String folder;
    private @Nullable OpenFile file;

    private Partition(List<@Nullable String> texts) {
      List<Column> columns = plan.partitioning().partitions(plan.physical());
      StringBuilder path = new StringBuilder();
      for (int i = 0; i < columns.size(); i++) {
        values.put(columns.get(i).name(), texts.get(i));
        path.append(PartitionValues.folder(columns.get(i).name(), texts.get(i))).append('/');
      }
      this.folder = path.toString();
    }

    void write(Row row) throws IOException {
      if (file == null) {
        file = beginFile();
      }
      @Nullable Object[] stored = new Object[storedPositions.size()];
      Arrays.setAll(stored, i -> row.get(storedPositions.get(i)));
      Row data = Row.of(stored);
      file.writer().write(data);
      file.statistics().add(data);
      if (file.writer().size() >= limits.fileBytes()) {
        endFile();
      }
    }

    void endFile() throws IOException {
      OpenFile ended = file;
      if (ended != null) {
        file = null;
        ended.writer().close();
        Path path = table.resolve(ended.name());
        DurableFiles.sync(path);
        DurableFiles.syncParent(path);
        actions.add(action(ended, Files.readAttributes(path, BasicFileAttributes.class)));
      }
    }

    void abandonFile() {
      if (file != null) {
        Utils.closeCloseablesSilently(file.writer());
        file = null;
      }
    }

    private OpenFile beginFile() throws IOException {
      String name = folder + "part-" + UUID.randomUUID() + ".parquet";
      Path path = table.resolve(name);
      DurableFiles.createFolders(table.resolve(folder));
      begun.add(path);
      return new OpenFile(
          name,
          new ParquetRowWriter(
              path,
              storedPositions.stream().map(plan.physical()::get).toList(),
              plan.codec(),
              limits.rowGroupBytes(!values.isEmpty())),
          new FileStatistics(plan.partitioning().data(plan.physical()), plan.indexedColumns()));
    }

    private io.delta.kernel.data.Row action(OpenFile ended, BasicFileAttributes attributes) {
      StructType add = AddFile.FULL_SCHEMA;
      return SingleAction.createAddFileSingleAction(
          new GenericRow(
              add,
              Map.of(
                  // The log holds a URI, and the percent sign is all in these names that needs
                  // care.
                  add.indexOf("path"), ended.name().replace("%", "%25"),
                  add.indexOf("partitionValues"), VectorUtils.stringStringMapValue(values),
                  add.indexOf("size"), attributes.size(),
                  add.indexOf("modificationTime"), attributes.lastModifiedTime().toMillis(),
                  add.indexOf("dataChange"), true,
                  add.indexOf("stats"), ended.statistics().toJson())));
    }
  }
}
