package dev.tarn.cli.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Made-up rows for trying a table out. Whole numbers count from 1, so they can serve as ids. */
public final class SampleRows {
  private static final int COUNT = 15;
  private static final LocalDateTime START = LocalDateTime.of(2030, 1, 1, 0, 0);

  private SampleRows() {}

  public static List<Row> of(List<Column> columns) {
    return IntStream.rangeClosed(1, COUNT).mapToObj(number -> row(columns, number)).toList();
  }

  private static Row row(List<Column> columns, int number) {
    return Row.of(
        columns.stream().map(column -> value(column.type(), column.nullable(), number)).toArray());
  }

  private static @Nullable Object value(Type type, boolean nullable, int number) {
    LocalDateTime time = START.plusDays(number - 1).plusHours(number);
    return switch (type.kind()) {
      case BOOLEAN -> number % 2 == 1;
      case BYTE -> (byte) number;
      case SHORT -> (short) number;
      case INT -> number;
      case LONG -> (long) number;
      case FLOAT -> number + 0.5f;
      case DOUBLE -> number + 0.25;
      case DECIMAL -> decimal((Type.Decimal) type, number);
      case DATE -> time.toLocalDate();
      case TIME -> time.toLocalTime();
      case TIMESTAMP -> time.toInstant(ZoneOffset.UTC);
      case TIMESTAMP_NTZ -> time;
      case STRING -> text(number);
      case CHAR, VARCHAR -> tail(text(number), ((Type.Sized) type).length());
      case BINARY -> text(number).getBytes(UTF_8);
      case FIXED -> Arrays.copyOf(text(number).getBytes(UTF_8), ((Type.Sized) type).length());
      case UUID -> UUID.nameUUIDFromBytes(text(number).getBytes(UTF_8));
      case ARRAY -> array((Type.ArrayOf) type, number);
      case MAP -> map((Type.MapOf) type, number);
      case STRUCT -> row(((Type.Struct) type).fields(), number);
      case NULL,
          UNSIGNED_BYTE,
          UNSIGNED_SHORT,
          UNSIGNED_INT,
          UNSIGNED_LONG,
          INTERVAL_YEAR,
          INTERVAL_DAY,
          VARIANT,
          UNION,
          EXTERNAL,
          UNPARSED -> {
        if (!nullable) {
          throw new UnsupportedException("There are no sample values of type " + type + ".");
        }
        yield null;
      }
    };
  }

  private static String text(int number) {
    return "sample " + number;
  }

  private static String tail(String text, int length) {
    return text.substring(Math.max(0, text.length() - length));
  }

  private static BigDecimal decimal(Type.Decimal type, int number) {
    BigInteger digits = BigInteger.valueOf(125L * number);
    return new BigDecimal(digits.mod(BigInteger.TEN.pow(type.precision())), type.scale());
  }

  private static Object array(Type.ArrayOf type, int number) {
    return Collections.singletonList(value(type.element(), type.containsNull(), number));
  }

  private static Object map(Type.MapOf type, int number) {
    return Collections.singletonMap(
        value(type.key(), false, number), value(type.value(), type.valueContainsNull(), number));
  }
}
