package dev.tarn.formats.delta;

import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * CHAR and VARCHAR, which Delta stores as strings. Spark keeps the lengths in a column's metadata,
 * as the column's whole type in its own SQL, such as {@code array<varchar(5)>}.
 */
final class StringLengths {
  static final String KEY = "__CHAR_VARCHAR_TYPE_STRING";

  private static final Pattern QUOTED_NAME = Pattern.compile("`[^`]*`");
  private static final Pattern TEXT_TYPE =
      Pattern.compile(
          "(?:^|[<,:])\\s*(?:string(?: collate \\w+)?|(char|varchar)\\(([1-9]\\d{0,9})\\))(?=$|[>,])",
          Pattern.CASE_INSENSITIVE);

  private StringLengths() {}

  static boolean isText(Type type) {
    return type.kind() == Type.Kind.STRING
        || type.kind() == Type.Kind.CHAR
        || type.kind() == Type.Kind.VARCHAR;
  }

  /** The value for {@link #KEY}, if the type has a length anywhere in it. */
  static Optional<String> record(Type type) {
    return textTypes(type).allMatch(Type.STRING::equals)
        ? Optional.empty()
        : Optional.of(sparkSql(type));
  }

  /** Gives the strings in a type their recorded lengths, unless the record does not fit it. */
  static Type restore(Type type, String recorded) {
    List<Type> sized =
        TEXT_TYPE
            .matcher(QUOTED_NAME.matcher(recorded).replaceAll(""))
            .results()
            .map(StringLengths::textType)
            .toList();
    return sized.size() == textTypes(type).count() ? replace(type, sized.iterator()) : type;
  }

  private static Type textType(MatchResult match) {
    if (match.group(1) == null) {
      return Type.STRING;
    }
    return new Type.Sized(
        match.group(1).equalsIgnoreCase("char") ? Type.Kind.CHAR : Type.Kind.VARCHAR,
        (int) Math.min(Long.parseLong(match.group(2)), Integer.MAX_VALUE));
  }

  private static Stream<Type> textTypes(Type type) {
    if (type instanceof Type.Struct struct) {
      return struct.fields().stream().flatMap(field -> textTypes(field.type()));
    }
    if (type instanceof Type.ArrayOf array) {
      return textTypes(array.element());
    }
    if (type instanceof Type.MapOf map) {
      return Stream.concat(textTypes(map.key()), textTypes(map.value()));
    }
    return isText(type) ? Stream.of(type) : Stream.empty();
  }

  private static Type replace(Type type, Iterator<Type> sized) {
    if (type instanceof Type.Struct struct) {
      List<Column> fields = new ArrayList<>();
      for (Column field : struct.fields()) {
        fields.add(field.withType(replace(field.type(), sized)));
      }
      return new Type.Struct(fields);
    }
    if (type instanceof Type.ArrayOf array) {
      return new Type.ArrayOf(
          array.elementId(), replace(array.element(), sized), array.containsNull());
    }
    if (type instanceof Type.MapOf map) {
      Type key = replace(map.key(), sized);
      return new Type.MapOf(
          map.keyId(), key, map.valueId(), replace(map.value(), sized), map.valueContainsNull());
    }
    return isText(type) ? sized.next() : type;
  }

  private static String sparkSql(Type type) {
    if (type instanceof Type.Struct struct) {
      return struct.fields().stream()
          .map(field -> field.quotedName() + ":" + sparkSql(field.type()))
          .collect(Collectors.joining(",", "struct<", ">"));
    }
    if (type instanceof Type.ArrayOf array) {
      return "array<" + sparkSql(array.element()) + ">";
    }
    if (type instanceof Type.MapOf map) {
      return "map<" + sparkSql(map.key()) + "," + sparkSql(map.value()) + ">";
    }
    // Spark reads Tarn's name for every other type that Delta holds.
    return type.toString().toLowerCase(Locale.ROOT);
  }
}
