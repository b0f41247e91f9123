package dev.tarn.api.type;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.InvalidArgumentException;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The type of a column. Switch on {@link #kind} to cover every case. {@code toString} gives SQL,
 * such as {@code ARRAY<DECIMAL(10,2)>}.
 */
public sealed interface Type {
  Type NULL = new Simple(Kind.NULL);
  Type BOOLEAN = new Simple(Kind.BOOLEAN);
  Type BYTE = new Simple(Kind.BYTE);
  Type SHORT = new Simple(Kind.SHORT);
  Type INT = new Simple(Kind.INT);
  Type LONG = new Simple(Kind.LONG);
  Type FLOAT = new Simple(Kind.FLOAT);
  Type DOUBLE = new Simple(Kind.DOUBLE);
  Type DATE = new Simple(Kind.DATE);
  Type STRING = new Simple(Kind.STRING);
  Type BINARY = new Simple(Kind.BINARY);
  Type UUID = new Simple(Kind.UUID);
  Type VARIANT = new Simple(Kind.VARIANT);
  Type INTERVAL_YEAR = new Simple(Kind.INTERVAL_YEAR);
  Type INTERVAL_DAY = new Simple(Kind.INTERVAL_DAY);

  /** A time of day, in microseconds. */
  Type TIME = new Temporal(Kind.TIME, 6);

  /** An instant, in microseconds. */
  Type TIMESTAMP = new Temporal(Kind.TIMESTAMP, 6);

  /** A date and time in no zone, in microseconds. */
  Type TIMESTAMP_NTZ = new Temporal(Kind.TIMESTAMP_NTZ, 6);

  static Type decimal(int precision, int scale) {
    return new Decimal(precision, scale);
  }

  static Type varchar(int length) {
    return new Sized(Kind.VARCHAR, length);
  }

  /** An instant, with {@code precision} digits of a second. */
  static Type timestamp(int precision) {
    return new Temporal(Kind.TIMESTAMP, precision);
  }

  /** A date and time in no zone, with {@code precision} digits of a second. */
  static Type timestampNtz(int precision) {
    return new Temporal(Kind.TIMESTAMP_NTZ, precision);
  }

  /** An array whose elements may be null. */
  static Type array(Type element) {
    return new ArrayOf(Column.NO_ID, element, true);
  }

  /** A map whose values may be null. */
  static Type map(Type key, Type value) {
    return new MapOf(Column.NO_ID, key, Column.NO_ID, value, true);
  }

  static Type struct(Column... fields) {
    return new Struct(List.of(fields));
  }

  Kind kind();

  /** What a type is, apart from its parameters. Each kind belongs to one record. */
  enum Kind {
    NULL(Simple.class),
    BOOLEAN(Simple.class),
    BYTE(Simple.class),
    SHORT(Simple.class),
    INT(Simple.class),
    LONG(Simple.class),
    UNSIGNED_BYTE(Simple.class),
    UNSIGNED_SHORT(Simple.class),
    UNSIGNED_INT(Simple.class),
    UNSIGNED_LONG(Simple.class),
    FLOAT(Simple.class),
    DOUBLE(Simple.class),
    DECIMAL(Decimal.class),
    DATE(Simple.class),
    TIME(Temporal.class),
    TIMESTAMP(Temporal.class),
    TIMESTAMP_NTZ(Temporal.class),
    INTERVAL_YEAR(Simple.class),
    INTERVAL_DAY(Simple.class),
    STRING(Simple.class),
    CHAR(Sized.class),
    VARCHAR(Sized.class),
    BINARY(Simple.class),
    FIXED(Sized.class),
    UUID(Simple.class),
    VARIANT(Simple.class),
    ARRAY(ArrayOf.class),
    MAP(MapOf.class),
    STRUCT(Struct.class),
    UNION(Union.class),
    EXTERNAL(Opaque.class),
    UNPARSED(Opaque.class);

    private final Class<?> shape;

    Kind(Class<?> shape) {
      this.shape = shape;
    }

    /** The record that types of this kind are. */
    public Class<?> shape() {
      return shape;
    }

    private void require(Class<?> wanted) {
      if (shape != wanted) {
        throw new InvalidArgumentException(
            "%s is a Type.%s.".formatted(this, shape.getSimpleName()));
      }
    }
  }

  /** A type with no parameters. */
  record Simple(Kind kind) implements Type {
    public Simple {
      kind.require(Simple.class);
    }

    @Override
    public String toString() {
      return kind.name();
    }
  }

  /** An exact number of {@code precision} digits, {@code scale} of them after the point. */
  record Decimal(int precision, int scale) implements Type {
    public static final int MAX_PRECISION = 38;

    public Decimal {
      if (precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision) {
        throw new InvalidArgumentException(
            "DECIMAL(%s,%s) needs a precision from 1 to %s and a scale from 0 to the precision."
                .formatted(precision, scale, MAX_PRECISION));
      }
    }

    @Override
    public Kind kind() {
      return Kind.DECIMAL;
    }

    @Override
    public String toString() {
      return "DECIMAL(" + precision + "," + scale + ")";
    }
  }

  /** TIME, TIMESTAMP or TIMESTAMP_NTZ, with {@code precision} digits of a second. */
  record Temporal(Kind kind, int precision) implements Type {
    public Temporal {
      kind.require(Temporal.class);
      if (precision < 0 || precision > 12) {
        throw new InvalidArgumentException(
            "%s(%s) needs a precision from 0 to 12.".formatted(kind, precision));
      }
    }

    @Override
    public String toString() {
      return precision == 6 ? kind.name() : kind + "(" + precision + ")";
    }
  }

  /** CHAR or VARCHAR of {@code length} characters, or FIXED of {@code length} bytes. */
  record Sized(Kind kind, int length) implements Type {
    public Sized {
      kind.require(Sized.class);
      if (length < 1) {
        throw new InvalidArgumentException(
            "%s(%s) needs a length of at least 1.".formatted(kind, length));
      }
    }

    @Override
    public String toString() {
      return kind + "(" + length + ")";
    }
  }

  /** A list of elements. */
  record ArrayOf(int elementId, Type element, boolean containsNull) implements Type {
    public ArrayOf {
      requireNonNull(element, "element");
    }

    @Override
    public Kind kind() {
      return Kind.ARRAY;
    }

    @Override
    public String toString() {
      return "ARRAY<" + element + (containsNull ? ">" : " NOT NULL>");
    }
  }

  /** A map, whose keys are never null. */
  record MapOf(int keyId, Type key, int valueId, Type value, boolean valueContainsNull)
      implements Type {
    public MapOf {
      requireNonNull(key, "key");
      requireNonNull(value, "value");
    }

    @Override
    public Kind kind() {
      return Kind.MAP;
    }

    @Override
    public String toString() {
      return "MAP<" + key + ", " + value + (valueContainsNull ? ">" : " NOT NULL>");
    }
  }

  /** Named fields, in order. */
  record Struct(List<Column> fields) implements Type {
    public Struct {
      fields = List.copyOf(fields);
    }

    @Override
    public Kind kind() {
      return Kind.STRUCT;
    }

    @Override
    public String toString() {
      return fields.stream()
          .map(Column::toString)
          .collect(Collectors.joining(", ", "STRUCT<", ">"));
    }
  }

  /** A value of any one of several types. */
  record Union(List<Type> alternatives) implements Type {
    public Union {
      alternatives = List.copyOf(alternatives);
    }

    @Override
    public Kind kind() {
      return Kind.UNION;
    }

    @Override
    public String toString() {
      return alternatives.stream()
          .map(Type::toString)
          .collect(Collectors.joining(", ", "UNION<", ">"));
    }
  }

  /**
   * A type that Tarn only carries: EXTERNAL if it belongs to another system, UNPARSED if it could
   * not be understood.
   */
  record Opaque(Kind kind, String text) implements Type {
    public Opaque {
      kind.require(Opaque.class);
      requireNonNull(text, "text");
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
