package dev.tarn.formats.parquet;

import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT96;

import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;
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
 * Spark and Tarn convert such values when they read them, and other readers do not.
 */
public final class LegacyCalendar {
  /** From this day on a value means the same either way. */
  public static final LocalDate ENDS = LocalDate.of(1900, 1, 2);

  private static final String SPARK = "org.apache.spark.";

  private static final Instant MODERN = ENDS.atStartOfDay().toInstant(ZoneOffset.UTC);
  private static final TimeZone UTC = TimeZone.getTimeZone(ZoneOffset.UTC);

  /** For a file whose values mean what they say. */
  static final LegacyCalendar UNUSED = new LegacyCalendar(false, false, ZoneOffset.UTC);

  private final boolean datesAndTimes;
  private final boolean int96;
  private final ZoneId zone;

  private LegacyCalendar(boolean datesAndTimes, boolean int96, ZoneId zone) {
    this.datesAndTimes = datesAndTimes;
    this.int96 = int96;
    this.zone = zone;
  }

  /** Before version 3.2 Spark did not record its zone, and UTC is taken. */
  static LegacyCalendar of(FileMetaData file) {
    String zone = file.getKeyValueMetaData().getOrDefault(SPARK + "timeZone", "UTC");
    return mayBeUsedBy(file)
        ? new LegacyCalendar(isUsedBy(file), marksInt96(file), ZoneId.of(zone, ZoneId.SHORT_IDS))
        : UNUSED;
  }

  /** The day that the writer meant. */
  LocalDate date(LocalDate stored) {
    return datesAndTimes && stored.isBefore(ENDS)
        ? day(calendar(stored.atStartOfDay().toInstant(ZoneOffset.UTC), UTC))
        : stored;
  }

  /** The instant that the writer meant by a count of milliseconds or microseconds. */
  Instant timestamp(Instant stored) {
    return datesAndTimes ? rebase(stored) : stored;
  }

  /** The instant that the writer meant by an INT96. */
  Instant int96(Instant stored) {
    return int96 ? rebase(stored) : stored;
  }

  /** Keeps what a wall calendar and a clock in the writer's zone showed. */
  private Instant rebase(Instant stored) {
    if (!stored.isBefore(MODERN)) {
      return stored;
    }
    Calendar shown = calendar(stored, TimeZone.getTimeZone(zone));
    return day(shown)
        .atTime(
            shown.get(Calendar.HOUR_OF_DAY),
            shown.get(Calendar.MINUTE),
            shown.get(Calendar.SECOND),
            stored.get(ChronoField.NANO_OF_SECOND))
        .atZone(zone)
        .withLaterOffsetAtOverlap()
        .toInstant();
  }

  private static Calendar calendar(Instant instant, TimeZone zone) {
    Calendar calendar = new GregorianCalendar(zone, Locale.ROOT);
    calendar.setTimeInMillis(instant.toEpochMilli());
    return calendar;
  }

  /** A 29 February that only the Julian calendar has becomes 1 March, as it does in Spark. */
  private static LocalDate day(Calendar shown) {
    int year = shown.get(Calendar.YEAR);
    return LocalDate.of(
            shown.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
            shown.get(Calendar.MONTH) + 1,
            1)
        .plusDays(shown.get(Calendar.DAY_OF_MONTH) - 1L);
  }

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

  /**
   * Older versions of Spark knew no other way, and so leave no mark but their number. Those before
   * 2.4 leave only their schema, and the number of their Parquet library.
   */
  private static boolean isMarked(FileMetaData file, String mark, String olderVersions) {
    Map<String, String> notes = file.getKeyValueMetaData();
    return notes.containsKey(SPARK + mark)
        || notes.getOrDefault(SPARK + "version", "").matches(olderVersions)
        || (notes.containsKey(SPARK + "sql.parquet.row.metadata")
            && String.valueOf(file.getCreatedBy()).matches("parquet-mr version 1\\.[0-8]\\..*"));
  }

  private static boolean hasOldValue(ColumnDescriptor column, PageReader pages) {

    ColumnReader values = new ColumnReaderImpl(column, pages, new PrimitiveConverter() {}, null);
    for (long left = pages.getTotalValueCount(); left > 0; left--) {
      if (values.getCurrentDefinitionLevel() == column.getMaxDefinitionLevel()
          && PrimitiveDecoder.int96(values.getBinary()).isBefore(MODERN)) {
        return true;
      }
      values.consume();
    }
    return false;
  }
}
