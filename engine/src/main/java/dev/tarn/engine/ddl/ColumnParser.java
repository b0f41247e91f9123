package dev.tarn.engine.ddl;

import static java.util.Map.entry;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.api.type.Type.Kind;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads columns as SQL declares them, which includes what {@link Column#toString} writes. Text that
 * does not parse is an {@link InvalidArgumentException} that gives the position.
 *
 * <pre>
 * columns = column {"," column}
 * column  = name [":"] type {"NOT NULL" | "NULL" | "COMMENT" string}
 * type    = word ["(" number ["," number] ")"]
 *         | "ARRAY&lt;" type ["NOT NULL"] "&gt;"
 *         | "MAP&lt;" type "," type ["NOT NULL"] "&gt;"
 *         | "STRUCT&lt;" [columns] "&gt;"
 *         | "UNION&lt;" type {"," type} "&gt;"
 * </pre>
 */
public final class ColumnParser {
  public static final int MAX_DEPTH = 50;

  /** What Spark means by a bare DECIMAL. */
  private static final int DEFAULT_DECIMAL_PRECISION = 10;

  private static final int MICROSECONDS = 6;

  private static final Map<String, Kind> SYNONYMS =
      Map.ofEntries(
          entry("BOOL", Kind.BOOLEAN),
          entry("TINYINT", Kind.BYTE),
          entry("SMALLINT", Kind.SHORT),
          entry("INTEGER", Kind.INT),
          entry("BIGINT", Kind.LONG),
          entry("REAL", Kind.FLOAT),
          entry("DEC", Kind.DECIMAL),
          entry("NUMERIC", Kind.DECIMAL),
          entry("TIMESTAMP_LTZ", Kind.TIMESTAMP),
          entry("TIMESTAMPTZ", Kind.TIMESTAMP),
          entry("DATETIME", Kind.TIMESTAMP_NTZ),
          entry("TEXT", Kind.STRING),
          entry("CHARACTER", Kind.CHAR),
          entry("VARBINARY", Kind.BINARY),
          entry("BYTEA", Kind.BINARY),
          entry("BLOB", Kind.BINARY),
          entry("LIST", Kind.ARRAY));

  private final SqlText text;
  private int depth;

  ColumnParser(SqlText text) {
    this.text = text;
  }

  /** Reads one or more columns, such as {@code id INT NOT NULL, tags ARRAY<STRING>}. */
  public static List<Column> parse(String text) {
    return SqlText.read(text, sql -> new ColumnParser(sql).columns());
  }

  /** Reads a type alone, such as {@code DECIMAL(10,2)}. */
  public static Type parseType(String text) {
    return SqlText.read(text, sql -> new ColumnParser(sql).type());
  }

  /** Reads one or more column names, such as {@code year, `sales region`}. */
  public static List<String> parseNames(String text) {
    return SqlText.read(text, sql -> sql.list(sql::name));
  }

  private List<Column> columns() {
    Set<String> names = new HashSet<>();
    return text.list(() -> column(names));
  }

  private Column column(Set<String> taken) {
    int start = text.position();
    String name = text.name();
    if (!taken.add(name)) {
      throw text.errorAt(start, "The name '%s' is used twice.".formatted(name));
    }
    return declaration(name);
  }

  /** Reads what follows a column's name. */
  Column declaration(String name) {
    text.accept(':');
    Column column = Column.of(name, type()).withNullable(nullable());
    if (text.accept("COMMENT")) {
      column = column.withComment(text.string());
      column = column.withNullable(column.nullable() && nullable());
    }
    return column;
  }

  private boolean nullable() {
    return text.accept("NULL") || !text.accept("NOT", "NULL");
  }

  Type type() {
    int start = text.position();
    String word = text.word();
    if (word.isEmpty()) {
      throw text.expected("a type (a name with symbols in it needs `backticks`)");
    }
    Kind kind = kindOf(word.toUpperCase(Locale.ROOT));
    if (kind == null) {
      throw unknownType(start, word);
    }
    return switch (kind) {
      case NULL,
          BOOLEAN,
          BYTE,
          SHORT,
          INT,
          LONG,
          UNSIGNED_BYTE,
          UNSIGNED_SHORT,
          UNSIGNED_INT,
          UNSIGNED_LONG,
          FLOAT,
          DATE,
          INTERVAL_YEAR,
          INTERVAL_DAY,
          STRING,
          BINARY,
          UUID,
          VARIANT ->
          new Type.Simple(kind);
      case DOUBLE -> {
        text.accept("PRECISION");
        yield Type.DOUBLE;
      }
      case DECIMAL -> decimal(start);
      case TIME, TIMESTAMP, TIMESTAMP_NTZ -> temporal(start, kind);
      case CHAR -> text.accept("VARYING") ? varchar(start) : sized(start, kind);
      case VARCHAR -> varchar(start);
      case FIXED -> sized(start, kind);
      case ARRAY -> nested(start, () -> new Type.ArrayOf(Column.NO_ID, type(), nullable()));
      case MAP -> nested(start, this::map);
      case STRUCT -> nested(start, () -> new Type.Struct(text.sees('>') ? List.of() : columns()));
      case UNION -> nested(start, () -> new Type.Union(text.list(this::type)));
      case EXTERNAL, UNPARSED -> throw unknownType(start, word);
    };
  }

  private static @Nullable Kind kindOf(String word) {
    return Arrays.stream(Kind.values())
        .filter(kind -> kind.name().equals(word))
        .findFirst()
        .orElse(SYNONYMS.get(word));
  }

  private InvalidArgumentException unknownType(int start, String word) {
    return text.errorAt(
        start,
        "'%s' is not a type. If it is part of a name, put the name in `backticks`."
            .formatted(word));
  }

  private Type decimal(int start) {
    if (!text.accept('(')) {
      return Type.decimal(DEFAULT_DECIMAL_PRECISION, 0);
    }
    int precision = text.number();
    int scale = text.accept(',') ? text.number() : 0;
    text.expect(')');
    return checked(start, () -> Type.decimal(precision, scale));
  }

  private Type temporal(int start, Kind named) {
    int precision = text.sees('(') ? parameter() : MICROSECONDS;
    Kind kind = named == Kind.TIMESTAMP ? timestampKind() : named;
    return checked(start, () -> new Type.Temporal(kind, precision));
  }

  private Kind timestampKind() {
    boolean zoned =
        text.accept("WITH", "TIME", "ZONE")
            || text.accept("WITH", "LOCAL", "TIME", "ZONE")
            || !text.accept("WITHOUT", "TIME", "ZONE");
    return zoned ? Kind.TIMESTAMP : Kind.TIMESTAMP_NTZ;
  }

  private Type varchar(int start) {
    return text.sees('(') ? sized(start, Kind.VARCHAR) : Type.STRING;
  }

  private Type sized(int start, Kind kind) {
    int length = parameter();
    return checked(start, () -> new Type.Sized(kind, length));
  }

  private int parameter() {
    text.expect('(');
    int parameter = text.number();
    text.expect(')');
    return parameter;
  }

  private Type map() {
    Type key = type();
    text.expect(',');
    return new Type.MapOf(Column.NO_ID, key, Column.NO_ID, type(), nullable());
  }

  private Type nested(int start, Supplier<Type> content) {
    if (++depth > MAX_DEPTH) {
      throw text.errorAt(start, "Types nest at most %s deep.".formatted(MAX_DEPTH));
    }
    text.expect('<');
    Type type = content.get();
    text.expect('>');
    depth--;
    return type;
  }

  /** Adds the position to a type's own complaint about its parameters. */
  private Type checked(int start, Supplier<Type> type) {
    try {
      return type.get();
    } catch (InvalidArgumentException e) {
      throw text.errorAt(start, e.getMessage());
    }
  }
}
