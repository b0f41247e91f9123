package dev.tarn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.TableChange;
import dev.tarn.api.rows.Row;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Position;
import dev.tarn.api.type.Type;
import dev.tarn.engine.ddl.PartitionParser;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a table must hold, from a seed. Its column {@code id} numbers the rows from 0. */
final class RandomTable {
  private static final List<String> PLAIN_NAMES = List.of("c", "Name", "größe", "東");
  private static final List<String> ODD_NAMES = List.of("c", "order id", "a-b", "(=)");
  private static final List<Type> KEYS = List.of(Type.STRING, Type.LONG, Type.DATE);

  final String format;
  final int seed;
  final Random random;
  final List<Column> columns = new ArrayList<>();

  /** The few values of each column that the table is partitioned by. */
  final Map<String, List<Object>> partitions = new HashMap<>();

  /** The columns that the first files lack. */
  final List<String> added = new ArrayList<>();

  /** The columns that the first files have in a narrower type. */
  final List<String> widened = new ArrayList<>();

  private final List<String> terms = new ArrayList<>();
  private final List<List<Object>> rows = new ArrayList<>();
  private final List<Type> scalars;
  private final AwkwardValues values;
  private int names;

  RandomTable(String format, int seed) {
    this.format = format;
    this.seed = seed;
    random = new Random(new SplittableRandom(seed * 31L + format.hashCode()).nextLong());
    RandomData data = new RandomData(random.nextLong(), format);
    // Spark cannot read a table with a TIME, so few tables get one.
    scalars =
        data.scalars().stream()
            .filter(type -> seed % 5 == 4 || type.kind() != Type.Kind.TIME)
            .toList();
    values = new AwkwardValues(data, random);
    // Each table has a third of the simple types.
    IntStream.range(0, scalars.size())
        .filter(i -> i % 3 == seed % 3)
        .forEach(
            i ->
                columns.add(Column.of(name(), scalars.get(i)).withNullable(random.nextInt(4) > 0)));
    columns.add(Column.of(name(), struct(1)));
    columns.add(Column.of(name(), nested(2)));
    columns.add(Column.of("id", Type.INT).notNull());
    for (int i = 0; i < (seed + seed / 3) % 3; i++) {
      partitionBy(Column.of("p" + i, pick(scalars)));
    }
    Collections.shuffle(columns, random);
  }

  String name() {
    return pick(seed % 4 == 3 ? ODD_NAMES : PLAIN_NAMES) + names++;
  }

  private Type type(int depth) {
    return depth == 0 || random.nextBoolean() ? pick(scalars) : nested(depth);
  }

  private Type nested(int depth) {
    return switch (random.nextInt(3)) {
      case 0 -> Type.array(type(depth - 1));
      case 1 -> Type.map(pick(KEYS), type(depth - 1));
      default -> struct(depth - 1);
    };
  }

  private Type struct(int depth) {
    return Type.struct(Column.of(name(), type(depth)), Column.of(name(), type(depth)));
  }

  private void partitionBy(Column column) {
    List<String> transforms =
        switch (format.equals("iceberg") ? column.type().kind() : Type.Kind.NULL) {
          case DATE -> List.of("%s", "year(%s)", "month(%s)");
          case TIMESTAMP, TIMESTAMP_NTZ -> List.of("%s", "day(%s)", "hour(%s)");
          case INT, LONG, STRING, DECIMAL -> List.of("%s", "bucket(4, %s)", "truncate(3, %s)");
          // Iceberg 1.12's own library writes such a value into manifests as no other reads it.
          case FIXED -> List.of("bucket(4, %s)");
          default -> List.of("%s");
        };
    columns.add(column);
    terms.add(pick(transforms).formatted(column.name()));
    partitions.put(
        column.name(),
        Stream.generate(() -> values.of(column, false))
            .filter(this::namesAFolder)
            .limit(3)
            .toList());
  }

  /** Delta and Paimon keep a partition's value as text, and refuse what that cannot be. */
  private boolean namesAFolder(Object value) {
    if (value instanceof byte[] bytes) {
      String text = new String(bytes, UTF_8);
      return Arrays.equals(text.getBytes(UTF_8), bytes) && namesAFolder(text);
    }
    return switch (format) {
      case "delta" -> !"".equals(value) && !AwkwardValues.isFarDate(value);
      case "paimon" -> !(value instanceof String text) || text.length() <= 40;
      default -> true;
    };
  }

  TableDefinition definition() {
    Layout layout =
        terms.isEmpty()
            ? Layout.NONE
            : new Layout(
                PartitionParser.parse(String.join(", ", terms)),
                List.of(),
                Layout.Distribution.NONE,
                List.of());
    return TableDefinition.of(format, columns).withLayout(layout);
  }

  List<Row> rows() {
    return rows.stream().map(row -> Row.of(row.toArray())).toList();
  }

  /** Adds rows. One value that is not tame may leave their file without bounds. */
  List<Row> grow(int count, boolean tame) {
    for (int i = 0; i < count; i++) {
      rows.add(new ArrayList<>(columns.stream().map(column -> next(column, tame)).toList()));
    }
    return rows().subList(rows.size() - count, rows.size());
  }

  private Object next(Column column, boolean tame) {
    if (column.name().equals("id")) {
      return rows.size();
    }
    List<Object> few = partitions.get(column.name());
    return few == null ? values.of(column, tame) : pick(few);
  }

  /** Changes the columns, and gives the changes that a catalog needs to follow. */
  List<TableChange> evolve() {
    List<TableChange> changes = new ArrayList<>();
    changes.add(add(Column.of(name(), type(1))));
    if (seed % 2 == 0) {
      return changes;
    }
    IntStream.range(0, columns.size()).forEach(i -> changes.addAll(widen(i)));
    changes.addAll(changeStruct(anyColumn(column -> column.type() instanceof Type.Struct)));

    int renamed = anyColumn(column -> true);
    String name = name();
    changes.add(TableChange.renameColumn(columns.get(renamed).name(), name));
    Collections.replaceAll(added, columns.get(renamed).name(), name);
    Collections.replaceAll(widened, columns.get(renamed).name(), name);
    columns.set(renamed, columns.get(renamed).withName(name));

    // The new column of the same name must not show the old one's values.
    int index = anyColumn(column -> true);
    Column dropped = columns.remove(index);
    rows.forEach(row -> row.remove(index));
    changes.add(TableChange.dropColumn(dropped.name()));
    changes.add(add(Column.of(dropped.name(), dropped.type())));
    return changes;
  }

  private TableChange add(Column column) {
    added.add(column.name());
    columns.add(0, column);
    rows.forEach(row -> row.add(0, null));
    return TableChange.addColumn(List.of(), column, Position.FIRST);
  }

  private List<TableChange> widen(int index) {
    Column column = columns.get(index);
    Type wider;
    if (!isFree(column)) {
      return List.of();
    } else if (column.type().equals(Type.INT)) {
      wider = Type.LONG;
      change(index, value -> ((Integer) value).longValue());
    } else if (column.type().equals(Type.FLOAT)) {
      wider = Type.DOUBLE;
      change(index, value -> ((Float) value).doubleValue());
    } else if (seed % 4 == 3
        && column.type() instanceof Type.Decimal decimal
        && decimal.precision() < 20) {
      wider = Type.decimal(20, decimal.scale());
    } else {
      return List.of();
    }
    widened.add(column.name());
    columns.set(index, column.withType(wider));
    return List.of(TableChange.updateColumnType(column.name(), wider));
  }

  private List<TableChange> changeStruct(int index) {
    Column column = columns.get(index);
    List<Column> old = ((Type.Struct) column.type()).fields();
    Column renamed = old.get(0).withName(name());
    Column last = Column.of(name(), pick(scalars));
    columns.set(index, column.withType(Type.struct(renamed, old.get(1), last)));
    change(index, value -> Row.of(((Row) value).get(0), ((Row) value).get(1), null));
    return List.of(
        TableChange.renameColumn(List.of(column.name(), old.get(0).name()), renamed.name()),
        TableChange.addColumn(List.of(column.name()), last, Position.LAST));
  }

  private void change(int index, UnaryOperator<Object> change) {
    rows.stream()
        .filter(row -> row.get(index) != null)
        .forEach(row -> row.set(index, change.apply(row.get(index))));
  }

  private int anyColumn(Predicate<Column> wanted) {
    return columns.indexOf(pick(columns.stream().filter(this::isFree).filter(wanted).toList()));
  }

  private boolean isFree(Column column) {
    return !column.name().equals("id") && !partitions.containsKey(column.name());
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  @Override
  public String toString() {
    return format + "_" + seed;
  }
}
