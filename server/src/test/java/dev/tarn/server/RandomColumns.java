package dev.tarn.server;

import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Columns of every kind of type, nested at random. */
public final class RandomColumns {
  /** What every table format holds. */
  public static final List<Type> COMMON =
      List.of(
          Type.BOOLEAN,
          Type.INT,
          Type.LONG,
          Type.FLOAT,
          Type.DOUBLE,
          Type.DATE,
          Type.STRING,
          Type.BINARY,
          Type.TIMESTAMP,
          Type.decimal(9, 2),
          Type.decimal(38, 2));

  private final Random random;
  private final int rareOneIn;
  private int count;

  /** One scalar in {@code rareOneIn} is of any kind at all, and the others are common. */
  public RandomColumns(Random random, int rareOneIn) {
    this.random = random;
    this.rareOneIn = rareOneIn;
  }

  public List<Column> columns(int depth) {
    return Stream.generate(() -> column(depth)).limit(1 + random.nextInt(4)).toList();
  }

  public Column column(int depth) {
    String name = pick(List.of("c", "Col", "größe_")) + count++;
    return Column.of(name, type(depth), random.nextInt(4) == 0 ? "About " + name : null)
        .withNullable(random.nextInt(5) > 0);
  }

  public <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** The columns without what a format or a protocol adds: ids and spellings. */
  public static List<Column> meaning(List<Column> columns) {
    return meaning(columns, UnaryOperator.identity());
  }

  /** Like {@link #meaning(List)}, with each type that holds no fields replaced. */
  public static List<Column> meaning(List<Column> columns, UnaryOperator<Type> leaf) {
    return columns.stream()
        .map(column -> column.withId(Column.NO_ID).withType(meaning(column.type(), leaf)))
        .toList();
  }

  private static Type meaning(Type type, UnaryOperator<Type> leaf) {
    if (type instanceof Type.ArrayOf array) {
      return new Type.ArrayOf(Column.NO_ID, meaning(array.element(), leaf), array.containsNull());
    }
    if (type instanceof Type.MapOf map) {
      return new Type.MapOf(
          Column.NO_ID,
          meaning(map.key(), leaf),
          Column.NO_ID,
          meaning(map.value(), leaf),
          map.valueContainsNull());
    }
    return type instanceof Type.Struct struct
        ? new Type.Struct(meaning(struct.fields(), leaf))
        : leaf.apply(type);
  }

  private Type type(int depth) {
    return switch (depth == 0 ? -1 : random.nextInt(7)) {
      case 0 -> new Type.ArrayOf(Column.NO_ID, type(depth - 1), random.nextInt(4) > 0);
      case 1 ->
          new Type.MapOf(
              Column.NO_ID, pick(COMMON), Column.NO_ID, type(depth - 1), random.nextInt(4) > 0);
      case 2 -> new Type.Struct(columns(depth - 1));
      default ->
          random.nextInt(rareOneIn) == 0 ? rare(pick(List.of(Type.Kind.values()))) : pick(COMMON);
    };
  }

  private Type rare(Type.Kind kind) {
    if (kind.shape() == Type.Simple.class) {
      return new Type.Simple(kind);
    }
    if (kind.shape() == Type.Temporal.class) {
      return new Type.Temporal(kind, pick(List.of(0, 3, 6, 9, 12)));
    }
    if (kind.shape() == Type.Sized.class) {
      return new Type.Sized(kind, 1 + random.nextInt(40));
    }
    return kind.shape() == Type.Opaque.class
        ? new Type.Opaque(kind, "tsvector")
        : new Type.Union(List.of(Type.INT, Type.STRING));
  }
}
