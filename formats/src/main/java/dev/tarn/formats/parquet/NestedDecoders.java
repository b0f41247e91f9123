package dev.tarn.formats.parquet;

import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type.Repetition;
import org.jspecify.annotations.Nullable;

/** Builds the converters that assemble structs, arrays and maps from a file's fields. */
final class NestedDecoders {
  private final FieldMatch match;
  private final LegacyCalendar calendar;

  NestedDecoders(FieldMatch match, LegacyCalendar calendar) {
    this.match = match;
    this.calendar = calendar;
  }

  /** The fields of a file that these columns are read from. */
  MessageType needed(List<Column> columns, MessageType stored) {
    List<Column> names = names(stored);
    return new MessageType(
        stored.getName(),
        columns.stream()
            .mapToInt(column -> match.find(column, names))
            .filter(field -> field >= 0)
            .distinct()
            .sorted()
            .mapToObj(stored::getType)
            .toList());
  }

  GroupConverter struct(List<Column> columns, GroupType stored, Consumer<Object> sink) {
    @Nullable Object[] values = new Object[columns.size()];
    Converter[] fields = new Converter[stored.getFieldCount()];
    List<Runnable> endings = new ArrayList<>();
    List<Column> names = names(stored);
    for (int i = 0; i < columns.size(); i++) {
      int position = i;
      Column column = columns.get(i);
      int field = match.find(column, names);
      if (field < 0 && match.missing().apply(column) != null) {
        // Asked anew for each row, since bytes can be changed.
        endings.add(() -> values[position] = match.missing().apply(column));
      }
      // Where two columns differ only in case, the one with the exact name gets the field.
      if (field >= 0
          && (fields[field] == null || stored.getFieldName(field).equals(columns.get(i).name()))) {
        fields[field] =
            field(
                columns.get(i).type(),
                stored.getType(field),
                value -> values[position] = value,
                endings);
      }
    }
    Arrays.setAll(fields, i -> fields[i] == null ? ignored(stored.getType(i)) : fields[i]);
    return new Assembler(
        () -> {
          endings.forEach(Runnable::run);
          sink.accept(Row.of(values.clone()));
          Arrays.fill(values, null);
        },
        fields);
  }

  /** Only the names and ids of a group's fields. */
  private static List<Column> names(GroupType stored) {
    return stored.getFields().stream()
        .map(
            field ->
                Column.of(field.getName().isEmpty() ? "\0" : field.getName(), Type.NULL)
                    .withId(StoredColumns.id(field)))
        .toList();
  }

  /**
   * The oldest kind of list is a repeated field with no group of its own, and ends with its struct.
   */
  private Converter field(
      Type type,
      org.apache.parquet.schema.Type stored,
      Consumer<Object> sink,
      List<Runnable> endings) {
    if (!stored.isRepetition(Repetition.REPEATED) || !(type instanceof Type.ArrayOf array)) {
      return single(type, stored, sink);
    }
    List<Object> elements = new ArrayList<>();
    endings.add(
        () -> {
          sink.accept(new ArrayList<>(elements));
          elements.clear();
        });
    return any(array.element(), stored, elements::add);
  }

  /** A field that has one value at most: of a repeated one, all but the last would be lost. */
  private Converter single(
      Type type, org.apache.parquet.schema.Type stored, Consumer<Object> sink) {
    if (stored.isRepetition(Repetition.REPEATED)) {
      throw PrimitiveDecoder.mismatch(type, stored);
    }
    return any(type, stored, sink);
  }

  private Converter any(Type type, org.apache.parquet.schema.Type stored, Consumer<Object> sink) {
    if (stored.isPrimitive()) {
      return PrimitiveDecoder.of(type, stored.asPrimitiveType(), calendar, sink);
    }
    GroupType group = stored.asGroupType();
    boolean collection =
        group.getFieldCount() == 1 && group.getType(0).isRepetition(Repetition.REPEATED);
    if (type instanceof Type.Struct struct
        && !(collection && group.getLogicalTypeAnnotation() != null)) {
      return struct(struct.fields(), group, sink);
    }
    if (type instanceof Type.ArrayOf array && collection) {
      return array(array, group, sink);
    }
    if (type instanceof Type.MapOf map && collection && fieldCount(group.getType(0)) == 2) {
      return map(map, group.getType(0).asGroupType(), sink);
    }
    throw PrimitiveDecoder.mismatch(type, stored);
  }

  /** Older writers repeat a list's element itself, where newer ones repeat a group around it. */
  static boolean repeatsItsElement(GroupType list) {
    org.apache.parquet.schema.Type repeated = list.getType(0);
    return fieldCount(repeated) != 1
        || repeated.asGroupType().getType(0).isRepetition(Repetition.REPEATED)
        || repeated.getName().equals("array")
        || repeated.getName().equals(list.getName() + "_tuple");
  }

  private Converter array(Type.ArrayOf type, GroupType stored, Consumer<Object> sink) {
    List<@Nullable Object> elements = new ArrayList<>();
    org.apache.parquet.schema.Type repeated = stored.getType(0);
    Converter items =
        repeatsItsElement(stored)
            ? any(type.element(), repeated, elements::add)
            : item(List.of(type.element()), repeated.asGroupType(), item -> elements.add(item[0]));
    return new Assembler(
        () -> {
          sink.accept(new ArrayList<>(elements));
          elements.clear();
        },
        items);
  }

  private Converter map(Type.MapOf type, GroupType entry, Consumer<Object> sink) {
    Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
    return new Assembler(
        () -> {
          sink.accept(new LinkedHashMap<>(entries));
          entries.clear();
        },
        item(List.of(type.key(), type.value()), entry, item -> entries.put(item[0], item[1])));
  }

  /** The repeated group of a list or map, whose fields go by position: writers' names vary. */
  private Converter item(List<Type> types, GroupType stored, Consumer<@Nullable Object[]> sink) {
    @Nullable Object[] values = new Object[types.size()];
    Converter[] fields = new Converter[types.size()];
    Arrays.setAll(fields, i -> single(types.get(i), stored.getType(i), value -> values[i] = value));
    return new Assembler(
        () -> {
          sink.accept(values);
          Arrays.fill(values, null);
        },
        fields);
  }

  private static int fieldCount(org.apache.parquet.schema.Type stored) {
    return stored.isPrimitive() ? 0 : stored.asGroupType().getFieldCount();
  }

  private static Converter ignored(org.apache.parquet.schema.Type stored) {
    return stored.isPrimitive()
        ? PrimitiveDecoder.ignoring()
        : new Assembler(
            () -> {},
            stored.asGroupType().getFields().stream()
                .map(NestedDecoders::ignored)
                .toArray(Converter[]::new));
  }

  /** A group that acts once its fields have been read. A null group is never entered. */
  private static final class Assembler extends GroupConverter {
    private final Runnable atEnd;
    private final Converter[] fields;

    Assembler(Runnable atEnd, Converter... fields) {
      this.atEnd = atEnd;
      this.fields = fields;
    }

    @Override
    public Converter getConverter(int position) {
      return fields[position];
    }

    @Override
    public void start() {}

    @Override
    public void end() {
      atEnd.run();
    }
  }
}
