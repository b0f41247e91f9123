package dev.tarn.engine.duckdb;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.parquet.FieldMatch;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Gives a value another type in SQL, exactly. DuckDB's own casts round and cut without a word, so
 * only those that lose nothing are used, and a value that might not fit fails the query.
 */
public final class Conversion {
  /** For types whose structs have the same fields in the same order, under any names. */
  public static final Conversion BY_POSITION = new Conversion(null);

  private static final Map<Type.Kind, Integer> WHOLE_DIGITS =
      Map.of(Type.Kind.BYTE, 3, Type.Kind.SHORT, 5, Type.Kind.INT, 10, Type.Kind.LONG, 19);
  private static final Set<Type.Kind> TEXT =
      EnumSet.of(Type.Kind.STRING, Type.Kind.CHAR, Type.Kind.VARCHAR);

  private final @Nullable FieldMatch match;

  private Conversion(@Nullable FieldMatch match) {
    this.match = match;
  }

  /** For reading a file, whose structs may have gained, lost or moved fields since. */
  public static Conversion by(FieldMatch match) {
    return new Conversion(match);
  }

  /** The SQL for the values of some fields. */
  public interface Values {
    String of(int position) throws Declined;
  }

  /** The value for the column at a position, out of some fields. */
  public String field(Values values, List<Column> fields, Column to, int position) throws Declined {
    int found = match == null ? position : match.find(to, fields);
    if (found >= 0) {
      return value(values.of(found), fields.get(found), to);
    }
    if (!to.nullable() || requireNonNull(match).missing().apply(to) != null) {
      throw new Declined("a file lacks the column " + to.name());
    }
    return "NULL::" + Sql.type(to.type());
  }

  public String value(String sql, Column from, Column to) throws Declined {
    return value(sql, from.type(), from.nullable(), to.type(), to.nullable());
  }

  private String value(String sql, Type from, boolean maybeNull, Type to, boolean takesNull)
      throws Declined {
    String value = value(sql, from, to);
    return maybeNull && !takesNull ? Sql.checked(value, sql + " IS NOT NULL") : value;
  }

  private String value(String sql, Type from, Type to) throws Declined {
    String type = Sql.type(to);
    if (from.equals(Type.NULL)) {
      return "CAST(%s AS %s)".formatted(sql, type);
    }
    if (from instanceof Type.Struct source && to instanceof Type.Struct target) {
      return struct(sql, source, target);
    }
    // A lambda hides what has its name further out, and longer text lies further in.
    String item = "e" + sql.length();
    if (from instanceof Type.ArrayOf source && to instanceof Type.ArrayOf target) {
      String element =
          value(
              item,
              source.element(),
              source.containsNull(),
              target.element(),
              target.containsNull());
      return element.equals(item)
          ? sql
          : "list_transform(%s, lambda %s: %s)".formatted(sql, item, element);
    }
    if (from instanceof Type.MapOf source && to instanceof Type.MapOf target) {
      String key = value(item + "['key']", source.key(), target.key());
      String value =
          value(
              item + "['value']",
              source.value(),
              source.valueContainsNull(),
              target.value(),
              target.valueContainsNull());
      return key.equals(item + "['key']") && value.equals(item + "['value']")
          ? sql
          : "map_from_entries(list_transform(map_entries(%s), lambda %s: {'key': %s, 'value': %s}))"
              .formatted(sql, item, key, value);
    }
    if (from.equals(to)) {
      return sql;
    }
    if (TEXT.contains(from.kind()) && TEXT.contains(to.kind())) {
      return text(sql, to);
    }
    if (from instanceof Type.Temporal source
        && to instanceof Type.Temporal target
        && from.kind() == to.kind()
        && to.kind() != Type.Kind.TIME) {
      return timestamp(sql, source, target);
    }
    if (!isWider(from, to)) {
      throw new Declined(from + " may not fit " + to);
    }
    return "CAST(%s AS %s)".formatted(sql, type);
  }

  private String struct(String sql, Type.Struct from, Type.Struct to) throws Declined {
    Sql.requireDistinct(from.fields());
    Values values = i -> "struct_extract_at(%s, %s)".formatted(sql, i + 1);
    boolean same = from.fields().size() == to.fields().size();
    StringJoiner fields = new StringJoiner(", ");
    for (int i = 0; i < to.fields().size(); i++) {
      Column field = to.fields().get(i);
      String value = field(values, from.fields(), field, i);
      same = same && value.equals(values.of(i)) && field.name().equals(from.fields().get(i).name());
      fields.add(Sql.name(field.name()) + " := " + value);
    }
    return same ? sql : "CASE WHEN %s IS NOT NULL THEN struct_pack(%s) END".formatted(sql, fields);
  }

  private static String text(String sql, Type to) {
    if (!(to instanceof Type.Sized sized)) {
      return sql;
    }
    return Sql.checked(
        to.kind() == Type.Kind.CHAR ? "rpad(%s, %s, ' ')".formatted(sql, sized.length()) : sql,
        "coalesce(length(%s), 0) <= %s".formatted(sql, sized.length()));
  }

  private static String timestamp(String sql, Type.Temporal from, Type.Temporal to)
      throws Declined {
    String type = Sql.type(to);
    boolean nanos = from.precision() > Sql.MICROSECONDS;
    if (!nanos && to.precision() > Sql.MICROSECONDS) {
      throw new Declined(from + " may not fit " + to);
    }
    if (from.precision() <= to.precision()) {
      return sql;
    }
    int dropped = (nanos ? Sql.NANOSECONDS : Sql.MICROSECONDS) - to.precision();
    return Sql.checked(
        "CAST(%s AS %s)".formatted(sql, type),
        "%1$s IS NULL OR epoch_%2$s(%1$s) %% 1%3$s = 0"
            .formatted(sql, nanos ? "ns" : "us", "0".repeat(dropped)));
  }

  /** A FLOAT as a DOUBLE is not among these: a load keeps its digits, and a read its bits. */
  private static boolean isWider(Type from, Type to) {
    Integer digits = WHOLE_DIGITS.get(from.kind());
    if (to instanceof Type.Decimal wide) {
      int whole = wide.precision() - wide.scale();
      return from instanceof Type.Decimal narrow
          ? narrow.scale() <= wide.scale() && narrow.precision() - narrow.scale() <= whole
          : digits != null && digits <= whole;
    }
    // A whole number that is out of range fails its cast.
    return digits != null
        && (WHOLE_DIGITS.containsKey(to.kind())
            || (to.equals(Type.DOUBLE) && !from.equals(Type.LONG)));
  }
}
