package dev.tarn.formats.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Row;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import org.apache.arrow.flatbuf.DictionaryEncoding;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.FixedSizeList;
import org.apache.arrow.flatbuf.Type;
import org.jspecify.annotations.Nullable;

/** Finds each field's values in the buffers of a batch. */
final class Layouts {
  private static final int VIEW_BYTES = 16;
  private static final int MAX_INLINE_BYTES = 12;

  /** About what a list's element takes as an object. */
  private static final int ELEMENT_BYTES = 32;

  private final BatchBuffers batch;
  private final Map<Long, Dictionary> dictionaries;
  private final MemoryBudget memory;

  Layouts(BatchBuffers batch, Map<Long, Dictionary> dictionaries, MemoryBudget memory) {
    this.batch = batch;
    this.dictionaries = dictionaries;
    this.memory = memory;
  }

  /** Gives a {@link Row} of these fields for each index. */
  IntFunction<@Nullable Object> rows(List<ArrowField> fields) throws IOException {
    List<Values> columns = new ArrayList<>();
    for (ArrowField field : fields) {
      columns.add(values(field));
    }
    return index -> {
      memory.take((long) ELEMENT_BYTES * columns.size());
      @Nullable Object[] row = new Object[columns.size()];
      Arrays.setAll(row, i -> columns.get(i).get(index));
      return Row.of(row);
    };
  }

  private Values values(ArrowField field) throws IOException {
    DictionaryEncoding encoding = field.stored().dictionary();
    if (encoding == null) {
      return plainValues(field);
    }
    FieldNode node = batch.node();
    ByteBuffer validity = batch.buffer();
    ByteBuffer numbers = batch.buffer();
    Scalar number = Scalar.integer(encoding.indexType());
    // A field that is null throughout needs none.
    Dictionary dictionary = dictionaries.getOrDefault(encoding.id(), new Dictionary());
    return nullable(
        node, validity, index -> dictionary.get(((Number) number.get(numbers, index)).longValue()));
  }

  /** The values themselves, as a dictionary holds them too. */
  Values plainValues(ArrowField field) throws IOException {
    FieldNode node = batch.node();
    return switch (field.stored().typeType()) {
      case Type.Null -> new Values(Math.toIntExact(node.length()), index -> null);
      case Type.RunEndEncoded -> new Values(Math.toIntExact(node.length()), runs(field));
      default -> nullable(node, batch.buffer(), present(field));
    };
  }

  private static Values nullable(
      FieldNode node, ByteBuffer validity, IntFunction<@Nullable Object> present) {
    return new Values(
        Math.toIntExact(node.length()),
        node.nullCount() == 0
            ? present
            : index -> bit(validity, index) ? present.apply(index) : null);
  }

  private IntFunction<@Nullable Object> present(ArrowField field) throws IOException {
    return switch (field.stored().typeType()) {
      case Type.Bool -> {
        ByteBuffer bits = batch.buffer();
        yield index -> bit(bits, index);
      }
      case Type.Utf8, Type.Binary -> strings(field, numbers(Integer.BYTES));
      case Type.LargeUtf8, Type.LargeBinary -> strings(field, numbers(Long.BYTES));
      case Type.Utf8View, Type.BinaryView -> views(field);
      case Type.List -> lists(field, numbers(Integer.BYTES));
      case Type.LargeList -> lists(field, numbers(Long.BYTES));
      case Type.ListView -> lists(field, numbers(Integer.BYTES), numbers(Integer.BYTES));
      case Type.LargeListView -> lists(field, numbers(Long.BYTES), numbers(Long.BYTES));
      case Type.FixedSizeList -> {
        long size = ((FixedSizeList) field.stored().type(new FixedSizeList())).listSize();
        yield lists(field, index -> index * size, index -> size);
      }
      case Type.Map -> {
        IntFunction<@Nullable Object> entries = lists(field, numbers(Integer.BYTES));
        yield index -> map(field, (List<?>) requireNonNull(entries.apply(index)));
      }
      case Type.Struct_ -> rows(field.children());
      default -> {
        Scalar scalar = Scalar.of(field.stored(), field.column().name());
        ByteBuffer values = batch.buffer();
        yield index -> {
          memory.take(scalar.width());
          return scalar.get(values, index);
        };
      }
    };
  }

  private IntToLongFunction numbers(int width) throws IOException {
    ByteBuffer numbers = batch.buffer();
    return index -> Scalar.signed(numbers, Math.multiplyExact(index, width), width);
  }

  private IntFunction<@Nullable Object> strings(ArrowField field, IntToLongFunction offsets)
      throws IOException {
    ByteBuffer data = batch.buffer();
    return index -> {
      long start = offsets.applyAsLong(index);
      return string(field, data, start, offsets.applyAsLong(index + 1) - start);
    };
  }

  /** A view is a length, and then a short value itself, or a long one's start, buffer and place. */
  private IntFunction<@Nullable Object> views(ArrowField field) throws IOException {
    ByteBuffer views = batch.buffer();
    List<ByteBuffer> data = new ArrayList<>();
    for (long left = batch.viewBuffers(); left > 0; left--) {
      data.add(batch.buffer());
    }
    return index -> {
      int view = Math.multiplyExact(index, VIEW_BYTES);
      int length = views.getInt(view);
      return length <= MAX_INLINE_BYTES
          ? string(field, views, view + 4L, length)
          : string(field, data.get(views.getInt(view + 8)), views.getInt(view + 12), length);
    };
  }

  private Object string(ArrowField field, ByteBuffer data, long start, long length) {
    byte[] bytes = Scalar.bytes(data, Math.toIntExact(start), Math.toIntExact(length));
    memory.take(length);
    if (field.column().type().equals(dev.tarn.api.type.Type.BINARY)) {
      return bytes;
    }
    String text = new String(bytes, UTF_8);
    if (text.indexOf('\uFFFD') >= 0 && !Arrays.equals(text.getBytes(UTF_8), bytes)) {
      throw new InvalidArgumentException(
          "the field %s has text that is not UTF-8".formatted(field.column().quotedName()));
    }
    return text;
  }

  private IntFunction<@Nullable Object> lists(ArrowField field, IntToLongFunction offsets)
      throws IOException {
    return lists(
        field, offsets, index -> offsets.applyAsLong(index + 1) - offsets.applyAsLong(index));
  }

  private IntFunction<@Nullable Object> lists(
      ArrowField field, IntToLongFunction starts, IntToLongFunction sizes) throws IOException {
    Values elements = values(field.children().get(0));
    return index -> {
      long start = starts.applyAsLong(index);
      int size = Math.toIntExact(sizes.applyAsLong(index));
      memory.take((long) size * ELEMENT_BYTES);
      @Nullable Object[] list = new Object[size];
      Arrays.setAll(list, i -> elements.get(start + i));
      return Arrays.asList(list);
    };
  }

  private static Map<?, ?> map(ArrowField field, List<?> entries) {
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    Set<Row> keys = new HashSet<>();
    for (Object item : entries) {
      Row entry = (Row) item;
      if (!keys.add(Row.of(entry.get(0)))) {
        throw new InvalidArgumentException(
            "a map in the field %s has a key twice".formatted(field.column().quotedName()));
      }
      map.put(entry.get(0), entry.get(1));
    }
    return map;
  }

  /** Each value is stored once, with the index at which its run ends. */
  private IntFunction<@Nullable Object> runs(ArrowField field) throws IOException {
    Values ends = values(field.children().get(0));
    Values values = values(field.children().get(1));
    return index -> {
      int low = 0;
      for (int high = ends.length(); low < high; ) {
        int middle = (low + high) >>> 1;
        if (((Number) requireNonNull(ends.get(middle))).longValue() <= index) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      return values.get(low);
    };
  }

  private static boolean bit(ByteBuffer bits, int index) {
    return (bits.get(index / Byte.SIZE) >> (index % Byte.SIZE) & 1) == 1;
  }
}
