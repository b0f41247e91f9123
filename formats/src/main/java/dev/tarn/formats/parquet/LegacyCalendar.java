package dev.tarn.formats.parquet;

import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT96;

import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.io.api.PrimitiveConverter;

/**
 * Spark's older way of storing dates and times: in the Julian calendar, and in local mean time.
 * Spark converts such values when it reads them, and other readers do not.
 */
public final class LegacyCalendar {
  /** From this day on a value means the same either way. */
  public static final LocalDate ENDS = LocalDate.of(1900, 1, 2);

  private static final String SPARK = "org.apache.spark.";

  private LegacyCalendar() {}

  /** Whether a file's dates, and its timestamps other than INT96, are stored this way. */
  public static boolean isUsedBy(FileMetaData file) {
    return isMarked(file, "legacyDateTime", "[12]\\..*");
  }

  /** Whether any of a file's dates or timestamps may be stored this way. */
  public static boolean mayBeUsedBy(FileMetaData file) {
    return isUsedBy(file) || marksInt96(file);
  }

  private static boolean marksInt96(FileMetaData file) {
    return isMarked(file, "legacyINT96", "([12]|3\\.0)\\..*");
  }

  /**
   * An INT96 column that has a value which this calendar changes. Such columns have no statistics,
   * so those of a legacy file are read.
   */
  public static Optional<String> oldInt96Column(ParquetFile path, FileMetaData file)
      throws IOException {
    List<ColumnDescriptor> columns =
        file.getSchema().getColumns().stream()
            .filter(column -> column.getPrimitiveType().getPrimitiveTypeName() == INT96)
            .toList();
    if (columns.isEmpty() || !marksInt96(file)) {
      return Optional.empty();
    }
    try (ParquetFileReader reader = ParquetRowReader.openFile(path)) {
      reader.setRequestedSchema(columns);
      for (PageReadStore group; (group = reader.readNextRowGroup()) != null; ) {
        for (ColumnDescriptor column : columns) {
          if (hasOldValue(column, group.getPageReader(column))) {
            return Optional.of(String.join(".", column.getPath()));
          }
        }
      }
    }
    return Optional.empty();
  }

  /** Older versions of Spark knew no other way, and so leave no mark but their number. */
  private static boolean isMarked(FileMetaData file, String mark, String olderVersions) {
    Map<String, String> notes = file.getKeyValueMetaData();
    return notes.containsKey(SPARK + mark)
        || notes.getOrDefault(SPARK + "version", "").matches(olderVersions);
  }

  private static boolean hasOldValue(ColumnDescriptor column, PageReader pages) {
    Instant modern = ENDS.atStartOfDay().toInstant(ZoneOffset.UTC);
    ColumnReader values = new ColumnReaderImpl(column, pages, new PrimitiveConverter() {}, null);
    for (long left = pages.getTotalValueCount(); left > 0; left--) {
      if (values.getCurrentDefinitionLevel() == column.getMaxDefinitionLevel()
          && PrimitiveDecoder.int96(values.getBinary()).isBefore(modern)) {
        return true;
      }
      values.consume();
    }
    return false;
  }
}
