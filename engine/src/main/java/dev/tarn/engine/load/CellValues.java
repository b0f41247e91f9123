package dev.tarn.engine.load;

import static dev.tarn.engine.value.BadValueException.quote;

import dev.tarn.api.type.Type;
import dev.tarn.api.type.Type.Kind;
import dev.tarn.engine.input.Placeholders;
import dev.tarn.engine.input.RawValue;
import dev.tarn.engine.value.BadValueException;
import dev.tarn.engine.value.DateOrder;
import dev.tarn.engine.value.DateSpelling;
import dev.tarn.engine.value.ValueParser;
import dev.tarn.engine.value.ValueText;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives the cells of one file the types of their columns, exactly or not at all. */
final class CellValues {
  static final Set<Kind> NUMBERS = EnumSet.range(Kind.BYTE, Kind.DECIMAL);
  static final Set<Kind> DATES = EnumSet.of(Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMP_NTZ);

  static final Set<Kind> NESTED = EnumSet.of(Kind.ARRAY, Kind.MAP, Kind.STRUCT);
  private static final Set<Kind> WHOLE = EnumSet.range(Kind.BYTE, Kind.LONG);
  private static final Set<Kind> BYTES = EnumSet.of(Kind.BINARY, Kind.FIXED);
  private static final Pattern SERIAL = Pattern.compile("\\d{5}(?:[.,]\\d+)?");

  private final Conventions conventions;
  private final Amounts amounts;

  /** For each field, whether it has its column's type. Compared as text, types have no ids. */
  private final Map<Integer, Boolean> sameTypes = new HashMap<>();

  CellValues(Conventions conventions) {
    this.conventions = conventions;
    amounts = new Amounts(conventions);
  }

  List<String> remarks() {
    return amounts.remarks();
  }

  /**
   * Null for a blank that the type has no value for.
   *
   * @throws BadValueException if the type has no such value
   * @throws AmbiguousException if it has two
   */
  @Nullable Object value(int field, RawValue cell, Type type) {
    if (cell instanceof RawValue.Typed typed) {
      return converted(field, typed, type);
    }
    if (cell instanceof RawValue.Json json) {
      if (BYTES.contains(type.kind())) {
        throw new BadValueException(json.text(), type, "write bytes as a string, in base64");
      }
      return ValueParser.parse(json.text(), type);
    }
    String text = ((RawValue.Text) cell).text();
    // Some programs quote every field, and so write a missing number as "".
    if (text.isBlank() && !ValueParser.hasEmptyValue(type)) {
      return null;
    }
    try {
      return spelled(field, text, type);
    } catch (BadValueException e) {
      throw e.reworded(e.getMessage() + advice(text.strip(), type));
    }
  }

  /** A wider type that holds a cell which this one does not. */
  Optional<Type> wider(int field, RawValue cell, Type type) {
    try {
      return WiderTypes.holding(type, wider -> value(field, cell, wider));
    } catch (AmbiguousException e) {
      return Optional.empty();
    }
  }

  private Object spelled(int field, String text, Type type) {
    if (NUMBERS.contains(type.kind())) {
      String plain = amounts.number(field, text.strip(), WHOLE.contains(type.kind()));
      if (plain == null && conventions.isNumberOtherwise(text.strip())) {
        throw new BadValueException(text, type, "it is not written as --decimal says");
      }
      return parse(text, plain == null ? text : plain, type);
    }
    try {
      return ValueParser.parse(text, type);
    } catch (BadValueException notIso) {
      String iso =
          DATES.contains(type.kind())
              ? conventions.date(field, text.strip())
              : type.kind() == Kind.TIME ? DateSpelling.isoTime(text.strip()) : null;
      if (iso == null && DATES.contains(type.kind()) && conventions.isDateOtherwise(text.strip())) {
        throw new BadValueException(text, type, "it is not written as --date_order says");
      }
      if (iso == null) {
        throw notIso;
      }
      return parse(text, iso, type);
    }
  }

  private static Object parse(String written, String plain, Type type) {
    try {
      return ValueParser.parse(plain, type);
    } catch (BadValueException e) {
      throw plain.equals(written.strip()) || plain.equals(written)
          ? e
          : e.reworded(quote(written) + " as " + e.getMessage());
    }
  }

  private static String advice(String text, Type type) {
    if (Placeholders.isNoValue(text) && !ValueParser.hasEmptyValue(type)) {
      return " If it means null, give --null %s.".formatted(quote(text));
    }
    if (!DATES.contains(type.kind())) {
      return "";
    }
    if (SERIAL.matcher(text).matches()) {
      return " It looks like a spreadsheet's serial number: format the cells as dates.";
    }
    boolean shortYear =
        Stream.of(DateOrder.values())
            .anyMatch(
                order ->
                    new DateSpelling(null).iso(text, order) == null
                        && new DateSpelling(2000).iso(text, order) != null);
    return shortYear ? " A year of two digits needs --base_year, such as 1950." : "";
  }

  /** By way of text, which the parser refuses to round or cut. */
  private Object converted(int field, RawValue.Typed cell, Type type) {
    boolean same =
        sameTypes.computeIfAbsent(field, key -> type.toString().equals(cell.type().toString()));
    if (same) {
      return cell.value();
    }
    String text = ValueText.text(cell.value(), cell.type());
    if (type.kind() == Kind.UUID && cell.value() instanceof byte[] bytes && bytes.length == 16) {
      ByteBuffer halves = ByteBuffer.wrap(bytes);
      return new UUID(halves.getLong(), halves.getLong());
    }
    if (BYTES.contains(type.kind()) != BYTES.contains(cell.type().kind())) {
      throw new BadValueException(text, type, "the file has it as " + cell.type());
    }
    return ValueParser.parse(text, type);
  }
}
