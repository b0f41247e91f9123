package dev.tarn.formats.iceberg.rows;

import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.formats.iceberg.Layouts;
import dev.tarn.formats.iceberg.TypeReader;
import dev.tarn.formats.table.FileLayout;
import dev.tarn.formats.table.FileSink;
import dev.tarn.storage.FileEntry;
import dev.tarn.storage.Location;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.jspecify.annotations.Nullable;

/** The data files that a snapshot adds. */
final class AddedFiles implements FileSink {
  private static final int MAX_FOLDER_NAME = 255;
  private static final int MAX_PARTITION_PATH = 1000;

  private final Table table;
  private final PartitionSpec spec;
  private final SortOrder sortOrder;
  private final FileLayout layout;
  private final List<Function<Row, @Nullable Object>> transforms;
  private final List<DataFile> files = new ArrayList<>();

  AddedFiles(Table table, TableMetadata metadata) {
    this(table, metadata, table.spec(), table.sortOrder());
  }

  /** For a caller who knows each file's partition under some spec, and the order of its rows. */
  AddedFiles(Table table, TableMetadata metadata, PartitionSpec spec, SortOrder sortOrder) {
    this.spec = spec;
    this.sortOrder = sortOrder;
    List<Column> columns = TypeReader.columns(table.schema().asStruct());
    this.table = table;
    this.transforms =
        table.spec().fields().stream()
            .map(field -> transform(table.schema(), field.sourceId(), field.transform()))
            .toList();
    this.layout =
        new FileLayout(
            Location.parseLiteral(
                metadata.property(TableProperties.WRITE_DATA_LOCATION, metadata.location())),
            columns,
            IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).type().kind() != dev.tarn.api.type.Type.Kind.NULL)
                .boxed()
                .toList(),
            Layouts.of(metadata).partitioning(),
            Layouts.of(metadata).sortOrders(),
            FileLayout.codec(
                metadata.property(
                    TableProperties.PARQUET_COMPRESSION,
                    TableProperties.PARQUET_COMPRESSION_DEFAULT)),
            metadata.propertyAsInt(
                TableProperties.PARQUET_COMPRESSION_LEVEL, FileLayout.USUAL_ZSTD_LEVEL),
            metadata.propertyAsLong(
                TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, FileLayout.USUAL_FILE_BYTES));
  }

  List<DataFile> files() {
    return files;
  }

  @Override
  public FileLayout layout() {
    return layout;
  }

  @Override
  public Row partitionOf(Row row) {
    @Nullable Object[] values = new Object[transforms.size()];
    Arrays.setAll(values, i -> transforms.get(i).apply(row));
    return Row.of(values);
  }

  @Override
  public Optional<Comparator<Row>> order() {
    return table.sortOrder().fields().stream().map(this::order).reduce(Comparator::thenComparing);
  }

  private Comparator<Row> order(SortField field) {
    Type sorted = field.transform().getResultType(table.schema().findType(field.sourceId()));
    Comparator<Object> ascending = Comparators.forType(sorted.asPrimitiveType());
    Comparator<Object> values =
        field.direction() == SortDirection.ASC ? ascending : ascending.reversed();
    return Comparator.comparing(
        transform(table.schema(), field.sourceId(), field.transform()),
        field.nullOrder() == NullOrder.NULLS_FIRST
            ? Comparator.nullsFirst(values)
            : Comparator.nullsLast(values));
  }

  /** Only manifests say what a file's partition is, so one whose name is too long has no folder. */
  @Override
  public Location locate(Row partition, String name) {
    return Location.parseLiteral(spell(partition, name));
  }

  @Override
  public void add(FileEntry file, Row partition, ParquetMetadata footer) {
    files.add(
        DataFiles.builder(spec)
            .withPath(spell(partition, file.name()))
            .withFormat(FileFormat.PARQUET)
            .withSortOrder(sortOrder)
            .withPartition(spec.isPartitioned() ? record(partition) : null)
            .withFileSizeInBytes(file.size())
            .withSplitOffsets(ParquetUtil.getSplitOffsets(footer))
            .withMetrics(FileMetrics.of(footer, table.schema(), MetricsConfig.forTable(table)))
            .build());
  }

  private String spell(Row partition, String name) {
    String path = spec.partitionToPath(record(partition));
    boolean fits =
        path.length() <= MAX_PARTITION_PATH
            && Arrays.stream(path.split("/", -1))
                .allMatch(folder -> folder.length() <= MAX_FOLDER_NAME);
    return spec.isPartitioned() && fits
        ? table.locationProvider().newDataLocation(spec, record(partition), name)
        : table.locationProvider().newDataLocation(name);
  }

  private StructLike record(Row partition) {
    StructLike record = GenericRecord.create(spec.partitionType());
    IntStream.range(0, record.size()).forEach(i -> record.set(i, partition.get(i)));
    return record;
  }

  @SuppressWarnings("unchecked")
  private static Function<Row, @Nullable Object> transform(
      Schema schema, int sourceId, Transform<?, ?> unbound) {
    if (unbound.isVoid()) {
      return row -> null;
    }
    Type type = schema.findType(sourceId);
    Function<Object, ?> transform = ((Transform<Object, ?>) unbound).bind(type);
    UnaryOperator<Row> source =
        Projection.of(schema.asStruct(), TypeUtil.select(schema.asStruct(), Set.of(sourceId)));
    return row -> {
      Object value = source.apply(row);
      while (value instanceof Row struct) {
        value = struct.get(0);
      }
      return value == null ? null : transform.apply(IcebergValues.internal(type, value));
    };
  }
}
