package dev.tarn.formats.paimon;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Type;
import dev.tarn.formats.table.FileLayout;
import dev.tarn.formats.table.FileSink;
import dev.tarn.formats.table.FileStatistics;
import dev.tarn.storage.FileEntry;
import dev.tarn.storage.Location;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.serializer.InternalRowSerializer;
import org.apache.paimon.io.CompactIncrement;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.io.DataIncrement;
import org.apache.paimon.manifest.FileSource;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.stats.SimpleStats;
import org.apache.paimon.table.BucketMode;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;
import org.apache.paimon.utils.Pair;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;

/** The data files that another program has written for a table without keys or buckets. */
final class AddedFiles implements FileSink {
  private static final int BUCKET = 0;

  /** With any of these, Paimon's own writer does more than write a file. */
  private static final Pattern SPECIAL =
      Pattern.compile(
          "file-index\\..*|row-tracking\\..*|data-evolution\\..*|data-file\\.external-paths|blob.*|.*shredding.*");

  private final FileStoreTable table;
  private final CoreOptions options;
  private final List<Column> columns;
  private final FileLayout layout;
  private final List<Integer> partitions;
  private final Function<Row, InternalRow> encoder;
  private final ManifestStatistics statistics;
  private final Map<BinaryRow, List<DataFileMeta>> files = new LinkedHashMap<>();
  private long rows;

  private AddedFiles(TableFolder folder, FileStoreTable table, List<Column> columns) {
    TableSchema schema = table.schema();
    this.table = table;
    this.options = table.coreOptions();
    this.columns = columns;
    this.partitions = schema.partitionKeys().stream().map(schema.fieldNames()::indexOf).toList();
    this.encoder = PaimonValues.encoder(schema.logicalPartitionType());
    this.statistics = new ManifestStatistics(folder, schema);
    this.layout =
        new FileLayout(
            folder.location(),
            MirroredColumns.numbered(columns),
            IntStream.range(0, columns.size()).boxed().toList(),
            schema.partitionKeys().stream().map(Expression::field).toList(),
            List.of(),
            FileLayout.codec(options.fileCompression()),
            options.toConfiguration().get(CoreOptions.FILE_COMPRESSION_ZSTD_LEVEL),
            options.targetFileSize(false));
  }

  /** Empty if only Paimon can write the table's files. */
  static Optional<AddedFiles> of(TableFolder folder, FileStoreTable table, List<Column> columns) {
    boolean plain =
        table.bucketMode() == BucketMode.BUCKET_UNAWARE
            && table.coreOptions().fileFormatString().equals("parquet")
            && table.options().keySet().stream().noneMatch(SPECIAL.asMatchPredicate())
            // Paimon's writer puts a column's default in the place of a null.
            && columns.stream().allMatch(column -> column.defaultValue() == null)
            && areStoredPlainly(columns);
    return plain ? Optional.of(new AddedFiles(folder, table, columns)) : Optional.empty();
  }

  /**
   * Whether Paimon stores these in Parquet as the other formats do. Its times have units of their
   * own.
   */
  static boolean areStoredPlainly(List<Column> columns) {
    return columns.stream().map(Column::type).allMatch(AddedFiles::isStoredPlainly);
  }

  private static boolean isStoredPlainly(Type type) {
    if (type instanceof Type.Struct struct) {
      return areStoredPlainly(struct.fields());
    }
    if (type instanceof Type.ArrayOf array) {
      return isStoredPlainly(array.element());
    }
    if (type instanceof Type.MapOf map) {
      return isStoredPlainly(map.key()) && isStoredPlainly(map.value());
    }
    if (type instanceof Type.Temporal time) {
      return type.kind() != Type.Kind.TIME && time.precision() > 3 && time.precision() <= 6;
    }
    return type.kind() != Type.Kind.FIXED
        && type.kind() != Type.Kind.VARIANT
        && !(type instanceof Type.Opaque);
  }

  Map<BinaryRow, List<DataFileMeta>> byPartition() {
    return files;
  }

  List<CommitMessage> messages() {
    return files.entrySet().stream()
        .<CommitMessage>map(
            partition ->
                new CommitMessageImpl(
                    partition.getKey(),
                    BUCKET,
                    options.bucket(),
                    new DataIncrement(partition.getValue(), List.of(), List.of()),
                    CompactIncrement.emptyIncrement()))
        .toList();
  }

  @Override
  public FileLayout layout() {
    return layout;
  }

  @Override
  public Row partitionOf(Row row) {
    return Row.of(partitions.stream().map(row::get).toArray());
  }

  @Override
  public Location locate(Row partition, String name) {
    return Location.parseLiteral(
        table.store().pathFactory().bucketPath(binary(partition), BUCKET) + "/" + name);
  }

  @Override
  public void add(FileEntry file, Row partition, ParquetMetadata footer) {
    FileStatistics found = FileStatistics.of(footer, columns);
    long count = requireNonNull(found.rows());
    Pair<List<String>, SimpleStats> kept = statistics.write(found, options);
    files
        .computeIfAbsent(binary(partition), key -> new ArrayList<>())
        .add(
            DataFileMeta.forAppend(
                file.name(),
                file.size(),
                count,
                kept.getRight(),
                rows,
                rows + count - 1,
                table.schema().id(),
                List.of(),
                null,
                FileSource.APPEND,
                kept.getLeft(),
                null,
                null,
                null));
    rows += count;
  }

  private BinaryRow binary(Row partition) {
    return new InternalRowSerializer(table.schema().logicalPartitionType())
        .toBinaryRow(encoder.apply(partition))
        .copy();
  }
}
