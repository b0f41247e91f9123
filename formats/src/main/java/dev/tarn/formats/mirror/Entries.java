package dev.tarn.formats.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.formats.parquet.Footers;
import dev.tarn.formats.parquet.LegacyCalendar;
import dev.tarn.formats.parquet.ParquetFile;
import dev.tarn.formats.table.Failures;
import dev.tarn.formats.table.TableFile;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.Table;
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
  private final Table table;
  private final SourceSchema sourceSchema;
  private final FieldIds names;
  private final Map<MessageType, NameMapping> checked = new HashMap<>();
  private int lastId;

  /** {@code names} grows by what the files have. */
  Entries(Storage storage, Table table, SourceSchema sourceSchema, FieldIds names) {
    this.storage = storage;
    this.table = table;
    this.sourceSchema = sourceSchema;
    this.names = names;
    this.lastId = names.highestId();
  }

  /**
   * Statistics come from the footer: those in a source's own metadata may be rounded, or absent.
   */
  DataFile data(TableFile file) {
    ParquetMetadata footer = footer(file.location());
    NameMapping mapping = check(file.location(), footer.getFileMetaData().getSchema());
    Metrics all =
        ParquetUtil.footerMetrics(footer, Stream.empty(), MetricsConfig.getDefault(), mapping);
    Metrics metrics =
        new Metrics(
            all.recordCount(),
            ours(all.columnSizes()),
            ours(all.valueCounts()),
            ours(all.nullValueCounts()),
            null,
            ours(all.lowerBounds()),
            ours(all.upperBounds()));
    if (LegacyCalendar.isUsedBy(footer.getFileMetaData())) {
      metrics.lowerBounds().forEach((id, bound) -> requireModern(file, id, bound));
    }
    requireModernInt96(file, footer);
    PartitionData partition = new PartitionData(table.spec().partitionType());
    for (int i = 0; i < partition.size(); i++) {
      partition.set(i, internal(file.partition().get(i)));
    }
    return DataFiles.builder(table.spec())
        .withPath(file.location().toLiteral())
        .withFormat(FileFormat.PARQUET)
        .withFileSizeInBytes(file.size())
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
        Parquet.writeDeletes(table.io().newOutputFile(file))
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

  private synchronized NameMapping check(Location file, MessageType stored) {
    return checked.computeIfAbsent(
        stored,
        unseen -> {
          FileCheck.require(sourceSchema, table.schema(), names, file, stored);
          if (!ParquetSchemaUtil.hasIds(stored)) {
            names.cover(StoredField.in(stored), () -> ++lastId);
          }
          return names.mapping();
        });
  }

  private void requireModern(TableFile file, int id, ByteBuffer lowest) {
    Type type = table.schema().findType(id);
    boolean old =
        (type instanceof Types.DateType
                && Conversions.<Integer>fromByteBuffer(type, lowest)
                    < LegacyCalendar.ENDS.toEpochDay())
            || (type instanceof Types.TimestampType
                && Conversions.<Long>fromByteBuffer(type, lowest)
                    < DateTimeUtil.microsFromTimestamp(LegacyCalendar.ENDS.atStartOfDay()));
    if (old) {
      throw tooOld(file, table.schema().findColumnName(id));
    }
  }

  private void requireModernInt96(TableFile file, ParquetMetadata footer) {
    ParquetFile stored = new ParquetFile(storage, file.location());
    try {
      Optional<String> column = LegacyCalendar.oldInt96Column(stored, footer.getFileMetaData());
      if (column.isPresent()) {
        throw tooOld(file, column.get());
      }
    } catch (IOException | RuntimeException e) {
      throw Failures.unreadable("data file " + file.location(), stored.isGone(), e);
    }
  }

  private UnsupportedException tooOld(TableFile file, String column) {
    return new UnsupportedException(
        "its file %s has values before 1900 in '%s' that follow Spark's legacy calendar; %s"
            .formatted(file.location(), column, sourceSchema.rewrite()));
  }

  /** Leaves out the fields that only the file has. */
  private <V> Map<Integer, V> ours(@Nullable Map<Integer, V> byId) {
    Map<Integer, V> kept = byId == null ? new HashMap<>() : new HashMap<>(byId);
    kept.keySet().removeIf(id -> table.schema().findField(id) == null);
    return kept;
  }

  private static @Nullable Object internal(@Nullable Object value) {
    if (value instanceof Byte || value instanceof Short) {
      return ((Number) value).intValue();
    }
    if (value instanceof LocalDate date) {
      return DateTimeUtil.daysFromDate(date);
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
