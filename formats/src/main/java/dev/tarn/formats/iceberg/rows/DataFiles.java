package dev.tarn.formats.iceberg.rows;

import dev.tarn.api.rows.Row;
import dev.tarn.formats.parquet.ParquetRowWriter;
import dev.tarn.formats.partition.PartitionFiles;
import dev.tarn.formats.partition.WriteLimits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.parquet.InternalWriter;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.util.PropertyUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The Parquet files of one write, made as the table's properties say as far as memory allows. */
final class DataFiles implements PartitionFiles<PartitionKey> {
  private static final Logger LOG = LoggerFactory.getLogger(DataFiles.class);
  private static final int MAX_FOLDER_NAME = 255;
  private static final int MAX_PARTITION_PATH = 1000;

  private final Table table;
  private final PartitionKey key;
  private final Function<Row, StructLike> records;
  private final Map<String, String> sizes = new HashMap<>();
  private final UUID id = UUID.randomUUID();
  private final List<String> begun = new ArrayList<>();
  private final List<org.apache.iceberg.DataFile> ended = new ArrayList<>();

  DataFiles(Table table, WriteLimits limits) {
    this.table = table;
    this.key = new PartitionKey(table.spec(), table.schema());
    this.records = RecordsFromRows.of(table.schema().asStruct());
    long rowGroup = limits.rowGroupBytes(table.spec().isPartitioned());
    long page =
        ParquetRowWriter.pageBytes(rowGroup, TypeUtil.getProjectedIds(table.schema()).size());
    limit(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, rowGroup);
    limit(TableProperties.PARQUET_PAGE_SIZE_BYTES, page);
    limit(TableProperties.PARQUET_DICT_SIZE_BYTES, page);
    // The default first looks at the size after 100 rows, however large they are.
    limit(TableProperties.PARQUET_ROW_GROUP_CHECK_MIN_RECORD_COUNT, 2);
  }

  @Override
  public PartitionKey partitionOf(Row row) {
    key.partition(records.apply(row));
    return key.copy();
  }

  @Override
  public DataFile begin(PartitionKey partition) throws IOException {
    String location =
        locate(partition, String.format(Locale.ROOT, "%s-%05d.parquet", id, begun.size()));
    begun.add(location);
    return new OpenFile(
        Parquet.writeData(table.io().newOutputFile(location))
            .forTable(table)
            .setAll(sizes)
            .withPartition(partition)
            .createWriterFunc(InternalWriter::createWriter)
            .build());
  }

  /** The files that are complete, and so are on the disk. */
  List<org.apache.iceberg.DataFile> ended() {
    return ended;
  }

  /** Deletes every file. The folders stay, since another write may be about to use them. */
  void discard() {
    for (String location : begun) {
      try {
        table.io().deleteFile(location);
      } catch (RuntimeException e) {
        LOG.warn("Could not delete the uncommitted file {}", location, e);
      }
    }
  }

  private void limit(String property, long most) {
    sizes.put(
        property,
        Long.toString(
            Math.min(most, PropertyUtil.propertyAsLong(table.properties(), property, most))));
  }

  /** Only manifests say what a file's partition is, so one whose name is too long has no folder. */
  private String locate(PartitionKey partition, String name) {
    String path = table.spec().partitionToPath(partition);
    boolean fits =
        path.length() <= MAX_PARTITION_PATH
            && Arrays.stream(path.split("/", -1))
                .allMatch(folder -> folder.length() <= MAX_FOLDER_NAME);
    return table.spec().isPartitioned() && fits
        ? table.locationProvider().newDataLocation(table.spec(), partition, name)
        : table.locationProvider().newDataLocation(name);
  }

  private final class OpenFile implements DataFile {
    private final DataWriter<StructLike> writer;

    OpenFile(DataWriter<StructLike> writer) {
      this.writer = writer;
    }

    @Override
    public void write(Row row) {
      writer.write(records.apply(row));
    }

    @Override
    public long size() {
      return writer.length();
    }

    @Override
    public void end() throws IOException {
      writer.close();
      ended.add(writer.toDataFile());
    }

    @Override
    public void abandon() throws IOException {
      writer.close();
    }
  }
}
