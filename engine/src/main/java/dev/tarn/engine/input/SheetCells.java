package dev.tarn.engine.input;

import dev.tarn.api.type.Type;
import dev.tarn.engine.input.SheetRow.Kind;
import dev.tarn.engine.value.SheetText;
import dev.tarn.engine.value.ValueText;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.Row;
import org.jspecify.annotations.Nullable;

/**
 * Spells a workbook's cells. A date is a number there, which only its cell's format tells apart.
 */
final class SheetCells {
  private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();
  private static final int MAX_SERIAL = 2_958_466;

  /** Excel's calendar has a 29 February 1900. */
  private static final int FALSE_LEAP_DAY = 60;

  private static final MathContext SHOWN = new MathContext(15);

  /** A number that Excel shows in so few digits has only the noise of binary sums after them. */
  private static final int SHORT_DIGITS = 12;

  private static final int MAX_PLAIN_SCALE = 20;

  /** Quoted and escaped text, padding, colours and locales. */
  private static final Pattern DECORATION =
      Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|general|am/pm|a/p");

  private static final Pattern COLUMN_SUM =
      Pattern.compile("SUBTOTAL\\(.*|SUM\\(\\$?([A-Z]+)\\$?\\d+:\\$?\\1\\$?\\d+\\)");

  private static final Pattern ERROR = Pattern.compile("#(?:N/A|[A-Z/0]+[!?])");

  private final boolean from1904;
  private final boolean awaitsCalculation;
  private final Map<Integer, Shape> shapes = new HashMap<>();

  private enum Shape {
    NUMBER,
    /** With zeros in front, as a postal code has. */
    CODE,
    DATE,
    TIMESTAMP,
    TIME,
    DURATION
  }

  private record Spelled(Kind kind, @Nullable String text) {}

  SheetCells(boolean from1904, boolean awaitsCalculation) {
    this.from1904 = from1904;
    this.awaitsCalculation = awaitsCalculation;
  }

  SheetRow row(long line, Row row) {
    @Nullable String[] texts = new String[row.getCellCount()];
    Kind[] kinds = new Kind[texts.length];
    int width = 0;
    boolean addsUp = false;
    for (int i = 0; i < texts.length; i++) {
      Cell cell = row.getOptionalCell(i).orElse(null);
      Spelled spelled = cell == null ? null : spell(cell);
      if (cell != null && spelled != null && spelled.text != null && !spelled.text.isEmpty()) {
        texts[i] = spelled.text;
        kinds[i] = spelled.kind;
        width = i + 1;
        addsUp |= sumsItsColumn(cell);
      }
    }
    return new SheetRow(line, Arrays.copyOf(texts, width), Arrays.copyOf(kinds, width), addsUp);
  }

  private static boolean sumsItsColumn(Cell cell) {
    if (cell.getFormula() == null) {
      return false;
    }
    Matcher sum = COLUMN_SUM.matcher(cell.getFormula());
    return sum.matches()
        && (sum.group(1) == null || cell.getAddress().toString().matches(sum.group(1) + "\\d+"));
  }

  private Spelled spell(Cell cell) {
    Object value = cell.getValue();
    // Libraries that write formulas leave their results out, or put 0.
    if (cell.getFormula() != null
        && (cell.getRawValue() == null
            || (awaitsCalculation && cell.getRawValue().matches("0?")))) {
      return new Spelled(Kind.UNCALCULATED, "=" + cell.getFormula());
    }
    if (value instanceof BigDecimal number) {
      return spell(number, cell);
    }
    if (value instanceof String text) {
      boolean failed = cell.getType() != CellType.STRING && ERROR.matcher(text).matches();
      return new Spelled(failed ? Kind.SPELLED : Kind.TEXT, SheetText.unescape(text));
    }
    return new Spelled(Kind.LITERAL, value == null ? null : value.toString());
  }

  private Spelled spell(BigDecimal number, Cell cell) {
    Integer id = cell.getDataFormatId();
    String format = cell.getDataFormatString();
    double days = number.doubleValue();
    Shape shape =
        id == null || Math.abs(days) >= MAX_SERIAL
            ? Shape.NUMBER
            : shapes.computeIfAbsent(id, unknown -> shape(id, format));
    long millis = Math.round(days * DAY_MILLIS);
    return switch (shape) {
      case NUMBER -> new Spelled(Kind.LITERAL, plain(number));
      case CODE -> {
        String digits = plain(number);
        yield digits.matches("\\d+") && digits.length() < format.length()
            ? new Spelled(Kind.TEXT, format.substring(digits.length()) + digits)
            : new Spelled(Kind.LITERAL, digits);
      }
      case DATE, TIMESTAMP -> new Spelled(Kind.SPELLED, moment(millis, shape == Shape.DATE));
      case TIME ->
          new Spelled(
              Kind.SPELLED,
              millis >= 0 && millis < DAY_MILLIS
                  ? DateTimeFormatter.ISO_LOCAL_TIME.format(
                      LocalTime.MIDNIGHT.plus(Duration.ofMillis(millis)))
                  : moment(millis, false));
      case DURATION -> new Spelled(Kind.SPELLED, elapsed(millis));
    };
  }

  private String moment(long millis, boolean dayAlone) {
    long day = Math.floorDiv(millis, DAY_MILLIS);
    if (!from1904 && day == FALSE_LEAP_DAY) {
      return "1900-02-29";
    }
    LocalDate zero =
        from1904
            ? LocalDate.of(1904, 1, 1)
            : LocalDate.of(1899, 12, day > 0 && day < FALSE_LEAP_DAY ? 31 : 30);
    LocalDateTime moment = zero.atStartOfDay().plus(Duration.ofMillis(millis));
    return dayAlone && millis % DAY_MILLIS == 0
        ? moment.toLocalDate().toString()
        : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(moment);
  }

  private static String elapsed(long millis) {
    Duration time = Duration.ofMillis(Math.abs(millis));
    String clock = DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.MIDNIGHT.plus(time));
    return String.format(
        Locale.ROOT, "%s%02d%s", millis < 0 ? "-" : "", time.toHours(), clock.substring(2));
  }

  /** Excel writes 1.1 as 1.1000000000000001, and the sum of 0.1 and 0.2 as 0.30000000000000004. */
  private static String plain(BigDecimal written) {
    if (Math.abs((long) written.scale()) > MAX_PLAIN_SCALE * 2
        || !Double.isFinite(written.doubleValue())) {
      return written.toString();
    }
    BigDecimal number = written.stripTrailingZeros();
    if (number.scale() > 0) {
      BigDecimal shown = number.round(SHOWN).stripTrailingZeros();
      number =
          shown.precision() <= SHORT_DIGITS
              ? shown
              : new BigDecimal(ValueText.text(number.doubleValue(), Type.DOUBLE))
                  .stripTrailingZeros();
    }
    boolean isShort =
        number.scale() <= MAX_PLAIN_SCALE && number.precision() - number.scale() < MAX_PLAIN_SCALE;
    return isShort ? number.toPlainString() : number.toString();
  }

  private static Shape shape(int id, @Nullable String format) {
    if (format == null) {
      return builtIn(id);
    }
    if (format.matches("00+")) {
      return Shape.CODE;
    }
    String codes = DECORATION.matcher(format.toLowerCase(Locale.ROOT)).replaceAll("");
    boolean clock = codes.contains("h") || codes.contains("s");
    if (codes.contains("[")) {
      return Shape.DURATION;
    }
    if (codes.contains("y") || codes.contains("d") || (!clock && codes.contains("m"))) {
      return clock ? Shape.TIMESTAMP : Shape.DATE;
    }
    return clock ? Shape.TIME : Shape.NUMBER;
  }

  /** The formats that a file names by number alone. From 27 on, most are East Asian. */
  private static Shape builtIn(int id) {
    return switch (id) {
      case 14, 15, 16, 17, 27, 28, 29, 30, 31, 34, 35, 36, 50, 51, 52, 53, 54, 55, 56, 57, 58 ->
          Shape.DATE;
      case 18, 19, 20, 21, 32, 33, 45, 47 -> Shape.TIME;
      case 22 -> Shape.TIMESTAMP;
      case 46 -> Shape.DURATION;
      default -> Shape.NUMBER;
    };
  }
}
