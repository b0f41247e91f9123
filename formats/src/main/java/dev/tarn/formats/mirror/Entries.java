package dev.tarn.formats.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.rows.Row;
import dev.tarn.formats.iceberg.IcebergFileIO;
import dev.tarn.formats.parquet.Footers;
import dev.tarn.formats.parquet.LegacyCalendar;
import dev.tarn.formats.parquet.ParquetFile;
import dev.tarn.formats.table.Failures;
import dev.tarn.formats.table.TableFile;
import dev.tarn.storage.FileEntry;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Makes a manifest's entries of a source's files. Threads may share it. */
final class Entries {
  private final Storage storage;
  private final TableMetadata table;
  private final MirrorSchema schema;
  private final Map<MessageType, Checked> checked = new HashMap<>();

  /**
   * A file's entry, or why Iceberg's readers would misread it.
   *
   * @param wantsCopy whether some reader, or all, can read only a copy of it
   */
  record Inspection(@Nullable DataFile data, @Nullable String obstacle, boolean wantsCopy) {
    static Inspection misread(String obstacle) {
      return new Inspection(null, obstacle, true);
    }
  }

  private record Checked(FileCheck.Verdict verdict, NameMapping mapping) {}

  /** The names in {@code schema} grow by what the files have. */
  Entries(Storage storage, TableMetadata table, MirrorSchema schema) {
    this.storage = storage;
    this.table = table;
    this.schema = schema;
  }

  MirrorSchema schema() {
    return schema;
  }

  Inspection inspect(SourceFile source) {
    if (source.obstacle() != null) {
      return Inspection.misread(source.obstacle());
    }
    return inspect(source.file(), footer(source.file().location()));
  }

  Inspection inspect(TableFile file, ParquetMetadata footer) {
    Checked found = check(footer.getFileMetaData().getSchema());
    if (found.verdict().obstacle().isPresent()) {
      return Inspection.misread(found.verdict().obstacle().get());
    }
    Metrics metrics = FooterMetrics.of(footer, table.schema(), found.mapping());
    Optional<String> column = legacyColumn(file.location(), footer, metrics);
    return column.isPresent()
        ? Inspection.misread(legacy(column.get()))
        : new Inspection(
            data(file.location(), file.size(), file.partition(), footer, metrics),
            null,
            found.verdict().narrow());
  }

  DataFile copy(SourceFile source, FileEntry copy) {
    ParquetMetadata footer = footer(copy.location());
    Metrics metrics = FooterMetrics.of(footer, table.schema(), NameMapping.empty());
    return data(copy.location(), copy.size(), source.file().partition(), footer, metrics);
  }

  boolean isCopy(DataFile data) {
    return Copies.keyOf(table.location(), data).isPresent();
  }

  private DataFile data(
      Location file, long size, Row values, ParquetMetadata footer, Metrics metrics) {
    PartitionData partition = new PartitionData(table.spec().partitionType());
    for (int i = 0; i < partition.size(); i++) {
      partition.set(i, internal(values.get(i)));
    }
    return DataFiles.builder(table.spec())
        .withPath(file.toLiteral())
        .withFormat(FileFormat.PARQUET)
        .withFileSizeInBytes(size)
        .withPartition(partition)
        .withMetrics(metrics)
        .withSplitOffsets(ParquetUtil.getSplitOffsets(footer))
        .build();
  }

  /** Writes position deletes, which more readers know than Iceberg's own deletion vectors. */
  DeleteFile deletes(DataFile data, TableFile.Deletes deletions) throws IOException {
    long[] positions = deletions.positions().read();
    String file =
        "%s/deletes/%s-%s.parquet".formatted(table.location(), tag(deletions), UUID.randomUUID());
    PositionDeleteWriter<Void> writer =
        Parquet.writeDeletes(new IcebergFileIO(storage).newOutputFile(file))
            .set(TableProperties.PARQUET_COMPRESSION, "zstd")
            .metricsConfig(MetricsConfig.forPositionDelete())
            .withSpec(table.spec())
            .withPartition(data.partition())
            .buildPositionWriter();
    try (writer) {
      PositionDelete<Void> delete = PositionDelete.create();
      for (long position : positions) {
        writer.write(delete.set(data.location(), position));
      }
    }
    return writer.toDeleteFile();
  }

  /** Whether a file was written for these deletions. */
  static boolean holds(@Nullable DeleteFile file, TableFile.@Nullable Deletes deletions) {
    return deletions == null
        ? file == null
        : file != null && file.location().contains(tag(deletions));
  }

  private static String tag(TableFile.Deletes deletions) {
    return UUID.nameUUIDFromBytes(deletions.id().getBytes(UTF_8)).toString();
  }

  private ParquetMetadata footer(Location file) {
    ParquetFile stored = new ParquetFile(storage, file);
    try {
      return Footers.of(stored);
    } catch (IOException | RuntimeException e) {
      throw Failures.unreadable("data file " + file, stored.isGone(), e);
    }
  }

  private synchronized Checked check(MessageType stored) {
    return checked.computeIfAbsent(
        stored,
        unseen -> {
          FileCheck.Verdict verdict = FileCheck.of(schema, stored);
          if (verdict.obstacle().isEmpty() && !ParquetSchemaUtil.hasIds(stored)) {
            schema.names().cover(StoredField.in(stored));
          }
          return new Checked(verdict, schema.names().mapping());
        });
  }

  /** Why readers that find columns by name alone, as Delta's do, would misread a file. */
  Optional<String> obstacleByName(Location file, ParquetMetadata footer) {
    MessageType stored = footer.getFileMetaData().getSchema();
    Optional<String> obstacle = FileCheck.byName(schema, stored);
    if (obstacle.isPresent() || !LegacyCalendar.mayBeUsedBy(footer.getFileMetaData())) {
      return obstacle;
    }
    return legacyColumn(file, footer, FooterMetrics.of(footer, table.schema(), covering(stored)))
        .map(Entries::legacy);
  }

  private synchronized NameMapping covering(MessageType stored) {
    schema.names().cover(StoredField.in(stored));
    return schema.names().mapping();
  }

  private static String legacy(String column) {
    return "has values before 1900 in '%s' that follow Spark's legacy calendar".formatted(column);
  }

  private Optional<String> legacyColumn(Location file, ParquetMetadata footer, Metrics metrics) {
    if (LegacyCalendar.isUsedBy(footer.getFileMetaData())) {
      for (Map.Entry<Integer, ByteBuffer> lowest : metrics.lowerBounds().entrySet()) {
        if (isOld(table.schema().findType(lowest.getKey()), lowest.getValue())) {
          return Optional.of(table.schema().findColumnName(lowest.getKey()));
        }
      }
    }
    ParquetFile stored = new ParquetFile(storage, file);
    try {
      return LegacyCalendar.oldInt96Column(stored, footer.getFileMetaData());
    } catch (IOException | RuntimeException e) {
      throw Failures.unreadable("data file " + file, stored.isGone(), e);
    }
  }

  private static boolean isOld(Type type, ByteBuffer value) {
    return (type instanceof Types.DateType
            && Conversions.<Integer>fromByteBuffer(type, value) < LegacyCalendar.ENDS.toEpochDay())
        || (type instanceof Types.TimestampType
            && Conversions.<Long>fromByteBuffer(type, value)
                < DateTimeUtil.microsFromTimestamp(LegacyCalendar.ENDS.atStartOfDay()));
  }

  private static @Nullable Object internal(@Nullable Object value) {
    if (value instanceof Byte || value instanceof Short) {
      return ((Number) value).intValue();
    }
    if (value instanceof LocalDate date) {
      return DateTimeUtil.daysFromDate(date);
    }
    if (value instanceof LocalTime time) {
      return DateTimeUtil.microsFromTime(time);
    }
    if (value instanceof Instant instant) {
      return DateTimeUtil.microsFromInstant(instant);
    }
    if (value instanceof LocalDateTime time) {
      return DateTimeUtil.microsFromTimestamp(time);
    }
    return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
  }
}
