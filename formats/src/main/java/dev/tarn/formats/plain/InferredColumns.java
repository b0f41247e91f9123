package dev.tarn.formats.plain;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.parquet.DurationUnits;
import dev.tarn.formats.parquet.ParquetFile;
import dev.tarn.formats.parquet.StoredColumns;
import dev.tarn.formats.table.Failures;
import dev.tarn.formats.values.PartitionText;
import java.io.IOException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The columns that hold the rows of several Parquet files, and the values of their folders. */
final class InferredColumns {
  /** In each, a type holds every value of those before it. */
  private static final List<List<Type>> WIDENINGS =
      List.of(
          List.of(Type.BYTE, Type.SHORT, Type.INT, Type.LONG),
          List.of(Type.FLOAT, Type.DOUBLE),
          List.of(Type.BYTE, Type.SHORT, Type.INT, Type.DOUBLE));

  private final ParquetFile file;

  private InferredColumns(ParquetFile file) {
    this.file = file;
  }

  static List<Column> of(List<PlainFile> files) {
    if (files.isEmpty()) {
      throw new InvalidArgumentException("it has no files to take the columns from");
    }
    List<Column> columns = stored(files.get(0).path());
    DurationUnits units = new DurationUnits(columns);
    for (PlainFile file : files.subList(1, files.size())) {
      List<Column> more = stored(file.path());
      units.require(more, file.path().location().display());
      columns = new InferredColumns(file.path()).merge("", columns, more);
    }
    Map<String, Set<String>> partitions = new LinkedHashMap<>();
    for (PlainFile file : files) {
      file.partitions()
          .forEach(
              (name, value) -> {
                Set<String> values = partitions.computeIfAbsent(name, key -> new HashSet<>());
                if (value != null) {
                  values.add(value);
                }
              });
    }
    List<Column> all = new ArrayList<>(columns);
    partitions.forEach(
        (name, values) -> {
          if (indexOf(all, name) < 0) {
            all.add(Column.of(name, typeOf(values)));
          }
        });
    return List.copyOf(all);
  }

  /** The column of exactly this name, or else the first that differs only in case, or -1. */
  static int indexOf(List<Column> columns, String name) {
    int found = -1;
    for (int i = columns.size() - 1; i >= 0; i--) {
      if (columns.get(i).name().equals(name)) {
        return i;
      }
      found = columns.get(i).name().equalsIgnoreCase(name) ? i : found;
    }
    return found;
  }

  private static List<Column> stored(ParquetFile file) {
    try {
      return StoredColumns.of(file);
    } catch (IOException | RuntimeException e) {
      throw Failures.unreadable("file " + file.location().display(), file.isGone(), e);
    }
  }

  private static Type typeOf(Set<String> values) {
    for (Type type : List.of(Type.INT, Type.LONG, Type.DATE)) {
      if (!values.isEmpty() && values.stream().allMatch(value -> isSpelledAs(type, value))) {
        return type;
      }
    }
    return Type.STRING;
  }

  /** Only if the value would be written back the same, so that 007 stays text. */
  private static boolean isSpelledAs(Type type, String text) {
    try {
      return PartitionText.parse(type, text).toString().equals(text);
    } catch (IllegalArgumentException | DateTimeException e) {
      return false;
    }
  }

  private List<Column> merge(String prefix, List<Column> known, List<Column> more) {
    List<Column> merged = new ArrayList<>();
    Set<Integer> matched = new HashSet<>();
    for (Column column : known) {
      int index = indexOf(more, column.name());
      if (index < 0 || indexOf(known, more.get(index).name()) != merged.size()) {
        merged.add(column.withNullable(true));
      } else {
        Column other = more.get(index);
        matched.add(index);
        merged.add(
            column
                .withType(merge(prefix + column.quotedName(), column.type(), other.type()))
                .withNullable(column.nullable() || other.nullable()));
      }
    }
    for (int i = 0; i < more.size(); i++) {
      if (!matched.contains(i)) {
        merged.add(more.get(i).withNullable(true));
      }
    }
    return merged;
  }

  private Type merge(String path, Type known, Type other) {
    if (known.equals(other) || other.equals(Type.NULL)) {
      return known;
    }
    if (known.equals(Type.NULL)) {
      return other;
    }
    if (known instanceof Type.Struct left && other instanceof Type.Struct right) {
      return new Type.Struct(merge(path + ".", left.fields(), right.fields()));
    }
    if (known instanceof Type.ArrayOf left && other instanceof Type.ArrayOf right) {
      return new Type.ArrayOf(
          Column.NO_ID,
          merge(path + ".element", left.element(), right.element()),
          left.containsNull() || right.containsNull());
    }
    if (known instanceof Type.MapOf left && other instanceof Type.MapOf right) {
      return new Type.MapOf(
          Column.NO_ID,
          merge(path + ".key", left.key(), right.key()),
          Column.NO_ID,
          merge(path + ".value", left.value(), right.value()),
          left.valueContainsNull() || right.valueContainsNull());
    }
    return wider(path, known, other);
  }

  private Type wider(String path, Type known, Type other) {
    if (known instanceof Type.Temporal left
        && other instanceof Type.Temporal right
        && left.kind() == right.kind()) {
      return left.precision() > right.precision() ? left : right;
    }
    if (known instanceof Type.Decimal left && other instanceof Type.Decimal right) {
      int scale = Math.max(left.scale(), right.scale());
      int whole = Math.max(left.precision() - left.scale(), right.precision() - right.scale());
      if (whole + scale <= Type.Decimal.MAX_PRECISION) {
        return Type.decimal(whole + scale, scale);
      }
    }
    for (List<Type> order : WIDENINGS) {
      if (order.contains(known) && order.contains(other)) {
        return order.get(Math.max(order.indexOf(known), order.indexOf(other)));
      }
    }
    throw new InvalidArgumentException(
        "column %s is %s in %s but %s in the files before it; read them apart"
            .formatted(path, other, file.location().display(), known));
  }
}
