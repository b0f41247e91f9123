package dev.tarn.engine.load;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.engine.value.BadValueException;
import dev.tarn.engine.value.PlainNumber;
import dev.tarn.engine.value.ValueParser;
import java.io.IOException;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Narrows down a type, value by value. What no other type holds whole is a STRING. An offer that
 * returns false has changed nothing.
 */
final class TypeGuess {
  /** No leading zero or plus sign: those belong to codes and phone numbers. */
  private static final Pattern NUMBER =
      Pattern.compile("-?(0|[1-9]\\d*|(?=\\.))(?:\\.(\\d+))?([eE][+-]?\\d+)?");

  private static final Pattern TIMESTAMP =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d[:.\\d]*( ?(?:Z|UTC|[+-][:\\d]+))?");

  private static final Set<String> NOT_FINITE =
      Set.of("NaN", "Infinity", "-Infinity", "nan", "inf", "-inf", "Inf", "-Inf");

  /** The most digits that Parquet keeps in 64 bits, and that every LONG has room for. */
  private static final int COMPACT_PRECISION = 18;

  /** Every number of so many digits survives as a DOUBLE. */
  private static final int DOUBLE_DIGITS = 15;

  /** Room for later rows that are larger than these. */
  private static final int SPARE_DIGITS = 4;

  /** An object with more keys than these has data for keys. */
  private static final int MAX_FIELDS = 200;

  private static final int MAX_DEPTH = 20;

  private enum Shape {
    BOOLEAN,
    WHOLE,
    FRACTION,
    EXPONENT,
    NOT_FINITE,
    DATE,
    LOCAL_TIMESTAMP,
    ZONED_TIMESTAMP,
    ARRAY,
    OBJECT,
    TEXT
  }

  private static final Set<Shape> NUMBERS = EnumSet.range(Shape.WHOLE, Shape.NOT_FINITE);

  private final Set<Shape> seen = EnumSet.noneOf(Shape.class);
  private final Map<String, TypeGuess> fields = new LinkedHashMap<>();
  private @Nullable TypeGuess element;
  private boolean allLongs = true;
  private boolean allDoubles = true;
  private int wholeDigits;
  private int scale;

  boolean offerBoolean(String text) {
    return (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) && see(Shape.BOOLEAN);
  }

  boolean offerNotFinite(String text) {
    return NOT_FINITE.contains(text) && see(Shape.NOT_FINITE);
  }

  /** Takes a number in plain digits. */
  boolean offerNumber(String text) {
    int fraction = PlainNumber.scale(text);
    if (fraction >= 0) {
      int start = text.startsWith("-") ? 1 : 0;
      int whole = text.length() - start - (fraction == 0 ? 0 : fraction + 1);
      return (whole == 1 || text.charAt(start) != '0') && seeNumber(text, whole, fraction, false);
    }
    Matcher parts = NUMBER.matcher(text);
    return parts.matches()
        && seeNumber(
            text,
            parts.end(1) - parts.start(1),
            parts.end(2) - parts.start(2),
            parts.start(3) >= 0);
  }

  private boolean seeNumber(String text, int whole, int fraction, boolean exponent) {
    wholeDigits = Math.max(wholeDigits, whole);
    scale = Math.max(scale, fraction);
    allLongs = allLongs && (whole <= COMPACT_PRECISION || fits(text, Type.LONG));
    allDoubles =
        allDoubles && ((!exponent && whole + fraction <= DOUBLE_DIGITS) || fits(text, Type.DOUBLE));
    return see(exponent ? Shape.EXPONENT : fraction > 0 ? Shape.FRACTION : Shape.WHOLE);
  }

  /** Takes a date or a timestamp in ISO 8601. */
  boolean offerDate(String text) {
    if (text.length() == "2030-12-31".length()) {
      return fits(text, Type.DATE) && see(Shape.DATE);
    }
    Matcher parts = TIMESTAMP.matcher(text);
    return parts.matches()
        && fits(text, Type.TIMESTAMP)
        && see(parts.start(1) < 0 ? Shape.LOCAL_TIMESTAMP : Shape.ZONED_TIMESTAMP);
  }

  /** Takes the JSON value that starts at the parser's token. */
  void observe(JsonParser json) throws IOException {
    JsonToken token = json.currentToken();
    if (token.isStructStart() && json.getParsingContext().getNestingDepth() > MAX_DEPTH) {
      json.skipChildren();
      see(Shape.TEXT);
    } else if (token == JsonToken.START_ARRAY) {
      see(Shape.ARRAY);
      element = element == null ? new TypeGuess() : element;
      while (json.nextToken() != JsonToken.END_ARRAY) {
        element.observe(json);
      }
    } else if (token == JsonToken.START_OBJECT) {
      observeObject(json);
    } else if (token != JsonToken.VALUE_NULL) {
      String text = json.getText();
      boolean typed =
          token == JsonToken.VALUE_STRING
              ? offerNotFinite(text) || offerDate(text)
              : offerBoolean(text) || offerNumber(text);
      if (!typed) {
        see(Shape.TEXT);
      }
    }
  }

  private void observeObject(JsonParser json) throws IOException {
    see(Shape.OBJECT);
    while (json.nextToken() != JsonToken.END_OBJECT) {
      String name = json.currentName();
      json.nextToken();
      if (fields.size() > MAX_FIELDS) {
        json.skipChildren();
      } else {
        fields.computeIfAbsent(name, unknown -> new TypeGuess()).observe(json);
      }
    }
  }

  private boolean see(Shape shape) {
    seen.add(shape);
    return true;
  }

  static boolean fits(String text, Type type) {
    try {
      ValueParser.parse(text, type);
      return true;
    } catch (BadValueException e) {
      return false;
    }
  }

  Type type() {
    if (seen.isEmpty() || only(Shape.NOT_FINITE)) {
      return Type.STRING;
    }
    if (NUMBERS.containsAll(seen)) {
      return number();
    }
    if (only(Shape.BOOLEAN)) {
      return Type.BOOLEAN;
    }
    // Spreadsheets leave out a time that is midnight.
    if (only(Shape.DATE, Shape.LOCAL_TIMESTAMP)) {
      return only(Shape.DATE) ? Type.DATE : Type.TIMESTAMP_NTZ;
    }
    if (only(Shape.ZONED_TIMESTAMP)) {
      return Type.TIMESTAMP;
    }
    if (only(Shape.ARRAY) && element != null) {
      return Type.array(element.type());
    }
    return only(Shape.OBJECT) ? object() : Type.STRING;
  }

  /** As in {@link Inference#narrowColumns}. */
  Optional<Type> narrowType() {
    Type type = type();
    if (type instanceof Type.Decimal decimal && decimal.precision() == COMPACT_PRECISION) {
      return Optional.of(Type.decimal(COMPACT_PRECISION - SPARE_DIGITS, scale));
    }
    // Numbers that no type holds so far may fit one that later numbers call for.
    return type.equals(Type.STRING) && NUMBERS.containsAll(seen)
        ? Optional.empty()
        : Optional.of(type);
  }

  private boolean only(Shape... shapes) {
    return List.of(shapes).containsAll(seen);
  }

  private Type number() {
    if (only(Shape.WHOLE)) {
      // Whole numbers too large for a LONG are ids, even those that a DOUBLE happens to hold.
      return allLongs ? Type.LONG : Type.STRING;
    }
    if (only(Shape.WHOLE, Shape.FRACTION) && wholeDigits + scale <= Type.Decimal.MAX_PRECISION) {
      boolean compact = wholeDigits + SPARE_DIGITS + scale <= COMPACT_PRECISION;
      return Type.decimal(compact ? COMPACT_PRECISION : Type.Decimal.MAX_PRECISION, scale);
    }
    return allDoubles ? Type.DOUBLE : Type.STRING;
  }

  /** An object whose keys cannot be the names of fields stays JSON text. */
  private Type object() {
    long distinct =
        fields.keySet().stream()
            .filter(name -> !name.isEmpty())
            .map(name -> name.toLowerCase(Locale.ROOT))
            .distinct()
            .count();
    if (distinct == 0 || distinct < fields.size() || distinct > MAX_FIELDS) {
      return Type.STRING;
    }
    return new Type.Struct(
        fields.entrySet().stream()
            .map(field -> Column.of(field.getKey(), field.getValue().type()))
            .toList());
  }
}
