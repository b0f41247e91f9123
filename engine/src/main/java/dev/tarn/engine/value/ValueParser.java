package dev.tarn.engine.value;

import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Type;
import java.util.Base64;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;

/** Reads what {@link ValueText} writes. It refuses a value rather than round it or cut it. */
public final class ValueParser {
  private static final Set<Type.Kind> MAY_BE_EMPTY =
      EnumSet.of(Type.Kind.STRING, Type.Kind.CHAR, Type.Kind.VARCHAR, Type.Kind.BINARY);

  private ValueParser() {}

  /**
   * Returns a value of the class that {@link Row} gives for the type. White space around anything
   * but text is ignored.
   *
   * @throws BadValueException if the type has no such value
   */
  public static Object parse(String text, Type type) {
    return switch (type.kind()) {
      case STRING -> text;
      case CHAR, VARCHAR -> boundedText(text, (Type.Sized) type);
      case BOOLEAN -> bool(text.strip());
      case BYTE -> (byte) Numbers.whole(text.strip(), type, Byte.MIN_VALUE, Byte.MAX_VALUE);
      case SHORT -> (short) Numbers.whole(text.strip(), type, Short.MIN_VALUE, Short.MAX_VALUE);
      case INT -> (int) Numbers.whole(text.strip(), type, Integer.MIN_VALUE, Integer.MAX_VALUE);
      case LONG -> Numbers.whole(text.strip(), type, Long.MIN_VALUE, Long.MAX_VALUE);
      case FLOAT -> Numbers.toFloat(text.strip());
      case DOUBLE -> Numbers.toDouble(text.strip());
      case DECIMAL -> Numbers.decimal(text.strip(), (Type.Decimal) type);
      case DATE -> Times.date(text.strip());
      case TIME -> Times.time(text.strip(), (Type.Temporal) type);
      case TIMESTAMP -> Times.instant(text.strip(), (Type.Temporal) type);
      case TIMESTAMP_NTZ -> Times.local(text.strip(), (Type.Temporal) type);
      case BINARY, FIXED -> bytes(text.strip(), type);
      case UUID -> uuid(text.strip());
      case ARRAY, MAP, STRUCT -> NestedParser.parse(text, type);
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
          UNPARSED ->
          throw new BadValueException(text, type, "only nulls can be written to this type");
    };
  }

  /** Whether the empty text is a value of the type, as it is of text and of bytes. */
  public static boolean hasEmptyValue(Type type) {
    return MAY_BE_EMPTY.contains(type.kind());
  }

  private static String boundedText(String text, Type.Sized type) {
    int length = text.codePointCount(0, text.length());
    if (length > type.length()) {
      throw new BadValueException(text, type, "it has " + length + " characters");
    }
    return text;
  }

  private static boolean bool(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "1", "on", "wahr", "vrai", "verdadero", "vero" -> true;
      case "false", "f", "no", "n", "0", "off", "falsch", "faux", "falso" -> false;
      default -> throw new BadValueException(text, Type.BOOLEAN, "write true or false");
    };
  }

  private static byte[] bytes(String text, Type type) {
    byte[] bytes;
    try {
      bytes = Base64.getDecoder().decode(text);
    } catch (IllegalArgumentException e) {
      throw new BadValueException(text, type, "write bytes in base64");
    }
    // The decoder takes most plain words, by dropping the bits that are left over.
    if (!Base64.getEncoder().encodeToString(bytes).equals(text)) {
      throw new BadValueException(text, type, "write bytes in base64, with its padding");
    }
    if (type instanceof Type.Sized fixed && bytes.length != fixed.length()) {
      throw new BadValueException(text, type, "it has " + bytes.length + " bytes");
    }
    return bytes;
  }

  private static UUID uuid(String text) {
    if (!text.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")) {
      throw new BadValueException(text, Type.UUID, "write 32 hexadecimal digits as 8-4-4-4-12");
    }
    return UUID.fromString(text);
  }
}
