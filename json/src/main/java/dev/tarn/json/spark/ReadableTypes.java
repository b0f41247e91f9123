package dev.tarn.json.spark;

import dev.tarn.api.type.Type;
import dev.tarn.json.Fields;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Judges the spellings of a type that Unity's clients store, and that other clients then parse. */
public final class ReadableTypes {
  /** The types that Spark's JSON gives as one string. */
  private static final Pattern JSON_WORD =
      Pattern.compile(
          "void|boolean|byte|short|integer|long|float|double|date|timestamp(_ntz)?|binary|variant"
              + "|string( collate \\S+)?|(char|varchar|time)\\( *\\d+ *\\)"
              + "|decimal(\\( *\\d+ *, *\\d+ *\\))?|geo(metry|graphy)(\\(.+\\))?"
              + "|interval( (year|month|day|hour|minute|second)( to (month|hour|minute|second))?)?");

  /** What a type's SQL may say or leave out, all to the same effect. */
  private static final Pattern OPTIONAL =
      Pattern.compile(
          "\\s(comment\\s*('(\\\\.|[^'\\\\])*+'|\"[^\"]*+\")|not\\s+null\\b|collate\\s+[\\w.]+)");

  private static final Pattern WORD = Pattern.compile("(var)?char\\(\\d+\\)|\\w+");
  private static final Map<String, String> SYNONYMS =
      Map.of(
          "byte", "tinyint",
          "short", "smallint",
          "integer", "int",
          "long", "bigint",
          "real", "float",
          "dec", "decimal",
          "numeric", "decimal",
          "timestamp_ltz", "timestamp",
          "null", "void");

  private ReadableTypes() {}

  /** Refuses a type in Spark's JSON, at any depth, that Spark could not read. */
  public static void requireJson(Fields parent, String field) {
    if (parent.value(field).isTextual()) {
      if (!JSON_WORD.matcher(parent.text(field)).matches()) {
        throw unknown(parent, field);
      }
      return;
    }
    Fields type = parent.object(field);
    switch (type.text("type")) {
      case "array" -> {
        type.flag("containsNull");
        requireJson(type, "elementType");
      }
      case "map" -> {
        type.flag("valueContainsNull");
        requireJson(type, "keyType");
        requireJson(type, "valueType");
      }
      case "struct" -> {
        type.value("fields");
        type.objects("fields").forEach(each -> requireJson(each, "type"));
      }
      case "udt" -> {}
      default -> throw unknown(type, "type");
    }
  }

  /** Whether SQL spells a type. Tarn cannot tell for a type that it does not know. */
  public static boolean spells(String sql, Type type) {
    return isForeign(type) || essence(sql).equals(essence(SparkTypes.text(type)));
  }

  /**
   * Whether SQL is how stock clients cut a type short: to its first word, as {@code decimal}, or to
   * the first fields of a wide struct.
   */
  public static boolean abridges(String sql, Type type) {
    return SparkTypes.text(type).split("[(<]", 2)[0].equalsIgnoreCase(sql)
        || sql.contains(" more field");
  }

  private static boolean isForeign(Type type) {
    if (type instanceof Type.ArrayOf array) {
      return isForeign(array.element());
    }
    if (type instanceof Type.MapOf map) {
      return isForeign(map.key()) || isForeign(map.value());
    }
    if (type instanceof Type.Struct struct) {
      return struct.fields().stream().anyMatch(field -> isForeign(field.type()));
    }
    return type instanceof Type.Opaque;
  }

  private static String essence(String sql) {
    String plain = OPTIONAL.matcher(sql.toLowerCase(Locale.ROOT)).replaceAll("");
    return WORD.matcher(plain)
        .replaceAll(
            word ->
                word.group().endsWith(")")
                    ? "string"
                    : Matcher.quoteReplacement(SYNONYMS.getOrDefault(word.group(), word.group())))
        .replaceAll("[\\s`:]", "");
  }

  private static RuntimeException unknown(Fields parent, String field) {
    return parent.invalid(
        field,
        "is '%s', which readers cannot parse as a type. Spell it as Spark's JSON does, such as \"integer\" or {\"type\":\"array\",\"elementType\":\"string\",\"containsNull\":true}"
            .formatted(parent.text(field)));
  }
}
