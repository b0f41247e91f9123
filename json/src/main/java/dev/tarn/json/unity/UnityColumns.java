package dev.tarn.json.unity;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.tarn.api.table.Layout;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.spark.ReadableTypes;
import dev.tarn.json.spark.SparkTypes;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Columns to and from Unity's {@code ColumnInfo}. Its {@code type_json} gives the meaning; the
 * other type fields are kept as the column's spelling.
 */
public final class UnityColumns {
  private static final String SPELLING = "unity.";
  private static final List<String> TYPE_NAMES =
      List.of(
          "BOOLEAN",
          "BYTE",
          "SHORT",
          "INT",
          "LONG",
          "FLOAT",
          "DOUBLE",
          "DATE",
          "TIMESTAMP",
          "TIMESTAMP_NTZ",
          "STRING",
          "BINARY",
          "DECIMAL",
          "INTERVAL",
          "ARRAY",
          "STRUCT",
          "MAP",
          "VARIANT",
          "CHAR",
          "NULL",
          "USER_DEFINED_TYPE",
          "TABLE_TYPE");
  private static final Set<String> OWN_TYPES = Set.of("USER_DEFINED_TYPE", "TABLE_TYPE");

  /** A struct's field name with its colon, or quoted text: the parts of a type that have a case. */
  private static final Pattern CASED =
      Pattern.compile("`[^`]*+`|'[^']*+'|(?<![\\p{L}\\p{N}_])[\\p{L}\\p{N}_]++(?=\\s*+:)");

  private UnityColumns() {}

  /**
   * A table's columns, in the order of their positions. A {@code type_json} that readers could not
   * parse is refused, and a {@code type_text} that does not spell it is replaced.
   */
  public static List<Column> read(List<Fields> columns) {
    columns.forEach(UnityColumns::requireReadable);
    return readAny(columns);
  }

  /**
   * Like {@link #read}, for columns that no log stands behind. Of two spellings that disagree
   * either may be the one that was meant, so they are refused.
   */
  public static List<Column> readDeclared(List<Fields> columns) {
    List<Column> declared = read(columns);
    for (Fields column : columns) {
      Type type = SparkTypes.readField(field(column)).type();
      String sql = column.optionalText("type_text");
      if (sql != null && !ReadableTypes.spells(sql, type) && !ReadableTypes.abridges(sql, type)) {
        throw column.invalid(
            "type_text",
            "is '%s', but by its type_json the column '%s' is %s. Give that, or leave it out"
                .formatted(sql, column.text("name"), SparkTypes.text(type)));
      }
    }
    return declared;
  }

  /** Like {@link #read}, with any word for a type, as a function's parameters may have. */
  public static List<Column> readAny(List<Fields> columns) {
    boolean positioned = columns.stream().allMatch(column -> column.has("position"));
    return (positioned ? sortedBy("position", columns) : columns)
        .stream().map(UnityColumns::read).toList();
  }

  /** The partitioning that the columns' {@code partition_index} fields give. */
  public static Layout layout(List<Fields> columns) {
    List<Fields> partitions =
        columns.stream().filter(column -> column.integer("partition_index", -1) >= 0).toList();
    return Layout.partitionedBy(
        sortedBy("partition_index", partitions).stream()
            .map(column -> column.text("name"))
            .toList());
  }

  static ArrayNode write(List<Column> columns, List<String> partitionColumns) {
    ArrayNode json = Json.object().arrayNode();
    for (Column column : columns) {
      Map<String, String> spelling = spelling(column);
      int partition = partitionColumns.indexOf(column.name());
      int position = json.size();
      json.addObject()
          .put("name", column.name())
          .put("type_text", spelling.get(SPELLING + "type_text"))
          .put("type_json", SparkTypes.fieldText(column))
          .put("type_name", spelling.get(SPELLING + "type_name"))
          .put("type_precision", number(spelling.get(SPELLING + "type_precision")))
          .put("type_scale", number(spelling.get(SPELLING + "type_scale")))
          .put("type_interval_type", spelling.get(SPELLING + "type_interval_type"))
          .put("position", position)
          .put("comment", column.comment())
          .put("nullable", column.nullable())
          .put("partition_index", partition < 0 ? null : partition);
    }
    return json;
  }

  /**
   * A column that says that its type is the client's own may give it any name that is not taken.
   */
  private static void requireReadable(Fields column) {
    Fields field = field(column);
    boolean own =
        column.has("type_name")
            && OWN_TYPES.contains(column.choice("type_name", TYPE_NAMES))
            && !Set.of("array", "map", "struct", "").contains(field.value("type").asText());
    if (!own) {
      ReadableTypes.requireJson(field, "type");
    }
  }

  private static Fields field(Fields column) {
    String path = column.pathTo("type_json");
    return Fields.of(Json.parse(column.text("type_json").getBytes(UTF_8), "'" + path + "'"), path);
  }

  private static Column read(Fields json) {
    String name = json.text("name");
    Column field = SparkTypes.readField(field(json));
    if (!field.name().equals(name)) {
      throw json.invalid(
          "type_json", "describes '%s', not the column '%s'".formatted(field.name(), name));
    }
    Map<String, String> spelling = new HashMap<>();
    spelling.put(SparkTypes.FIELD_SPELLING, json.text("type_json"));
    spelling.put(
        SPELLING + "type_text",
        json.has("type_text") && ReadableTypes.spells(json.text("type_text"), field.type())
            ? lowerCase(json.text("type_text"))
            : SparkTypes.text(field.type()));
    spelling.put(
        SPELLING + "type_name",
        json.has("type_name") ? json.choice("type_name", TYPE_NAMES) : typeName(field.type()));
    for (String number : List.of("type_precision", "type_scale")) {
      if (json.has(number)) {
        spelling.put(SPELLING + number, Integer.toString(json.integer(number)));
      }
    }
    if (json.has("type_interval_type")) {
      spelling.put(SPELLING + "type_interval_type", json.text("type_interval_type"));
    }
    return field
        .withNullable(json.flag("nullable", field.nullable()))
        .withComment(json.has("comment") ? json.text("comment") : field.comment())
        .withSpelling(spelling);
  }

  /** A column that came through Delta's API has only its field, and others have no spelling. */
  private static Map<String, String> spelling(Column column) {
    Type type = column.type();
    Map<String, String> spelling = new HashMap<>(column.spelling());
    spelling.computeIfAbsent(SPELLING + "type_text", key -> SparkTypes.text(type));
    spelling.computeIfAbsent(SPELLING + "type_name", key -> typeName(type));
    if (!spelling.containsKey(SparkTypes.FIELD_SPELLING)) {
      spelling.put(
          SPELLING + "type_precision",
          Integer.toString(type instanceof Type.Decimal decimal ? decimal.precision() : 0));
      spelling.put(
          SPELLING + "type_scale",
          Integer.toString(type instanceof Type.Decimal decimal ? decimal.scale() : 0));
    }
    return spelling;
  }

  /** What Unity has no name for is a user-defined type, never the nearest thing that it has. */
  private static String typeName(Type type) {
    return switch (type.kind()) {
      case NULL,
          BOOLEAN,
          BYTE,
          SHORT,
          INT,
          LONG,
          FLOAT,
          DOUBLE,
          DECIMAL,
          DATE,
          STRING,
          CHAR,
          BINARY,
          VARIANT,
          ARRAY,
          MAP,
          STRUCT ->
          type.kind().name();
      case TIMESTAMP, TIMESTAMP_NTZ ->
          ((Type.Temporal) type).precision() == 6 ? type.kind().name() : "USER_DEFINED_TYPE";
      case VARCHAR -> "STRING";
      case INTERVAL_YEAR, INTERVAL_DAY -> "INTERVAL";
      case UNSIGNED_BYTE,
          UNSIGNED_SHORT,
          UNSIGNED_INT,
          UNSIGNED_LONG,
          TIME,
          FIXED,
          UUID,
          UNION,
          EXTERNAL,
          UNPARSED ->
          "USER_DEFINED_TYPE";
    };
  }

  private static String lowerCase(String typeText) {
    StringBuilder lower = new StringBuilder();
    Matcher cased = CASED.matcher(typeText);
    int done = 0;
    while (cased.find()) {
      lower
          .append(typeText.substring(done, cased.start()).toLowerCase(Locale.ROOT))
          .append(cased.group());
      done = cased.end();
    }
    return lower.append(typeText.substring(done).toLowerCase(Locale.ROOT)).toString();
  }

  private static List<Fields> sortedBy(String field, List<Fields> columns) {
    return columns.stream()
        .sorted(Comparator.comparingInt(column -> column.integer(field)))
        .toList();
  }

  private static @Nullable Integer number(@Nullable String text) {
    return text == null ? null : Integer.valueOf(text);
  }
}
