package dev.tarn.formats.arrow;

import static org.apache.arrow.flatbuf.Type.Binary;
import static org.apache.arrow.flatbuf.Type.BinaryView;
import static org.apache.arrow.flatbuf.Type.Bool;
import static org.apache.arrow.flatbuf.Type.FixedSizeList;
import static org.apache.arrow.flatbuf.Type.LargeBinary;
import static org.apache.arrow.flatbuf.Type.LargeList;
import static org.apache.arrow.flatbuf.Type.LargeListView;
import static org.apache.arrow.flatbuf.Type.LargeUtf8;
import static org.apache.arrow.flatbuf.Type.ListView;
import static org.apache.arrow.flatbuf.Type.Null;
import static org.apache.arrow.flatbuf.Type.RunEndEncoded;
import static org.apache.arrow.flatbuf.Type.Struct_;
import static org.apache.arrow.flatbuf.Type.Utf8;
import static org.apache.arrow.flatbuf.Type.Utf8View;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Schema;

/** A field of a file's schema, and the column that the same field of a Parquet file would be. */
record ArrowField(Field stored, Column column, List<ArrowField> children) {
  private static final int MAX_DEPTH = 64;
  private static final int MAX_FIELDS = 100_000;

  static List<ArrowField> of(Schema schema) {
    return of(schema::fields, schema.fieldsLength(), "", 0, new AtomicLong());
  }

  private static List<ArrowField> of(
      IntFunction<Field> fields, int length, String parent, int depth, AtomicLong count) {
    if (depth > MAX_DEPTH || count.addAndGet(Integer.toUnsignedLong(length)) > MAX_FIELDS) {
      throw new InvalidArgumentException("it is damaged, or has too many fields or levels of them");
    }
    return IntStream.range(0, length)
        .mapToObj(i -> of(fields.apply(i), parent, depth, count))
        .toList();
  }

  private static ArrowField of(Field stored, String parent, int depth, AtomicLong count) {
    String name = Objects.requireNonNullElse(stored.name(), "");
    List<ArrowField> children =
        of(stored::children, stored.childrenLength(), parent + name + ".", depth + 1, count);
    Type type = type(stored, parent + name, children.stream().map(ArrowField::column).toList());
    boolean nullable = stored.nullable() || type.equals(Type.NULL);
    return new ArrowField(stored, Column.of(name, type).withNullable(nullable), children);
  }

  private static Type type(Field stored, String path, List<Column> children) {
    return switch (stored.typeType()) {
      case Null -> Type.NULL;
      case Bool -> Type.BOOLEAN;
      case Utf8, LargeUtf8, Utf8View -> Type.STRING;
      case Binary, LargeBinary, BinaryView -> Type.BINARY;
      case Struct_ -> new Type.Struct(children);
      case org.apache.arrow.flatbuf.Type.List, LargeList, ListView, LargeListView, FixedSizeList ->
          new Type.ArrayOf(Column.NO_ID, children.get(0).type(), children.get(0).nullable());
      case org.apache.arrow.flatbuf.Type.Map -> {
        List<Column> entry = ((Type.Struct) children.get(0).type()).fields();
        Column value = entry.get(1);
        yield new Type.MapOf(
            Column.NO_ID, entry.get(0).type(), Column.NO_ID, value.type(), value.nullable());
      }
      case RunEndEncoded -> children.get(1).type();
      default -> Scalar.of(stored, path).type();
    };
  }

  /** This field and all beneath it. */
  Stream<ArrowField> flattened() {
    return Stream.concat(Stream.of(this), children.stream().flatMap(ArrowField::flattened));
  }
}
