package dev.tarn.server.protocol.hive;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.HiveStatistics;
import dev.tarn.api.table.HiveStatistics.Kind;
import dev.tarn.core.hive.HiveNames;
import dev.tarn.server.thrift.Id;
import dev.tarn.server.thrift.Records;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.thrift.TBaseHelper;
import org.jspecify.annotations.Nullable;

/** A {@code ColumnStatisticsObj}: what an engine has found out about one column. */
record ColumnStatistics(String colName, String colType, Data statsData) {
  /** The kind of each member of {@link Data}. */
  private static final List<Kind> MEMBERS =
      List.of(
          Kind.BOOLEAN,
          Kind.LONG,
          Kind.DOUBLE,
          Kind.STRING,
          Kind.BINARY,
          Kind.DECIMAL,
          Kind.DATE,
          Kind.TIMESTAMP);

  /** A union, of which one member is set. */
  record Data(
      @Nullable Truths booleans,
      @Nullable Longs longs,
      @Nullable Doubles doubles,
      @Nullable Strings strings,
      @Nullable Binaries binaries,
      @Nullable Decimals decimals,
      @Nullable Times dates,
      @Nullable Times timestamps) {}

  record Truths(long numTrues, long numFalses, long numNulls) {}

  record Longs(
      @Nullable Long lowValue,
      @Nullable Long highValue,
      long numNulls,
      long numDVs,
      @Nullable ByteBuffer bitVectors) {}

  record Doubles(
      @Nullable Double lowValue,
      @Nullable Double highValue,
      long numNulls,
      long numDVs,
      @Nullable ByteBuffer bitVectors) {}

  record Strings(
      long maxColLen,
      double avgColLen,
      long numNulls,
      long numDVs,
      @Nullable ByteBuffer bitVectors) {}

  record Binaries(long maxColLen, double avgColLen, long numNulls) {}

  record Decimals(
      @Nullable Decimal lowValue,
      @Nullable Decimal highValue,
      long numNulls,
      long numDVs,
      @Nullable ByteBuffer bitVectors) {}

  record Times(
      @Nullable Time lowValue,
      @Nullable Time highValue,
      long numNulls,
      long numDVs,
      @Nullable ByteBuffer bitVectors) {}

  /** Days or seconds since the epoch. */
  record Time(long value) {}

  record Decimal(ByteBuffer unscaled, @Id(3) short scale) {}

  /** A member's fields are named as the figures are. */
  static ColumnStatistics of(HiveStatistics statistics) {
    RecordComponent[] members = Data.class.getRecordComponents();
    @Nullable Object[] union = new Object[members.length];
    int member = MEMBERS.indexOf(statistics.kind());
    Class<?> type = members[member].getType();
    try {
      union[member] =
          Records.create(
              type,
              Stream.of(type.getRecordComponents())
                  .map(field -> parse(field.getType(), statistics.figures().get(field.getName())))
                  .toArray());
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw new InvalidArgumentException(
          "The statistics of the column '%s' have a figure that does not fit their kind. Analyze the table again."
              .formatted(statistics.column()),
          e);
    }
    return new ColumnStatistics(
        statistics.column(), statistics.type(), Records.create(Data.class, union));
  }

  HiveStatistics plain(String partition, @Nullable Instant analyzedAt) {
    @Nullable Object[] union = Records.values(statsData);
    for (Kind kind : MEMBERS) {
      if (union[MEMBERS.indexOf(kind)] instanceof Record member) {
        RecordComponent[] fields = member.getClass().getRecordComponents();
        @Nullable Object[] values = Records.values(member);
        Map<String, String> figures = new HashMap<>();
        for (int i = 0; i < values.length; i++) {
          Object value = values[i];
          if (value != null) {
            figures.put(fields[i].getName(), text(value));
          }
        }
        return new HiveStatistics(
            partition, HiveNames.fold(colName), colType, kind, figures, analyzedAt);
      }
    }
    throw new InvalidArgumentException(
        "The statistics of the column '%s' have no figures.".formatted(colName));
  }

  private static String text(Object figure) {
    if (figure instanceof ByteBuffer bytes) {
      return Base64.getEncoder().encodeToString(TBaseHelper.byteBufferToByteArray(bytes));
    }
    if (figure instanceof Decimal decimal) {
      byte[] unscaled = TBaseHelper.byteBufferToByteArray(decimal.unscaled());
      if (unscaled.length == 0 || unscaled.length > 32) {
        throw new InvalidArgumentException(
            "A decimal among statistics must have from 1 to 32 bytes.");
      }
      return new BigDecimal(new BigInteger(unscaled), decimal.scale()).toString();
    }
    return figure instanceof Time time ? Long.toString(time.value()) : figure.toString();
  }

  private static @Nullable Object parse(Class<?> type, @Nullable String figure) {
    if (figure == null && !type.isPrimitive()) {
      return null;
    }
    String text = requireNonNullElse(figure, "0");
    if (type == ByteBuffer.class) {
      return ByteBuffer.wrap(Base64.getDecoder().decode(text));
    }
    if (type == Decimal.class) {
      BigDecimal number = new BigDecimal(text);
      return new Decimal(
          ByteBuffer.wrap(number.unscaledValue().toByteArray()), (short) number.scale());
    }
    if (type == double.class || type == Double.class) {
      return Double.valueOf(text);
    }
    return type == Time.class ? new Time(Long.parseLong(text)) : Long.valueOf(text);
  }
}
