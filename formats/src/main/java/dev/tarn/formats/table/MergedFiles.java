package dev.tarn.formats.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.rows.Row;
import dev.tarn.api.table.Layout;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Type;
import dev.tarn.storage.FileEntry;
import dev.tarn.storage.Location;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.jspecify.annotations.Nullable;

/**
 * The new files of a compaction. Rows stay in the partition that they were in, so nothing has to be
 * worked out from their values.
 */
public final class MergedFiles implements FileSink {
  private final FileLayout layout;
  private final Optional<Comparator<Row>> order;
  private FileSink target;
  private Row partition = Row.of();

  /**
   * Makes files like those of {@code usual}.
   *
   * @param columns the table's, which the order names
   * @param rowIds the columns of {@link RowIds}, if the files need them
   */
  public MergedFiles(
      FileSink usual,
      List<Column> columns,
      List<Column> rowIds,
      List<Layout.SortOrder> order,
      long fileBytes) {
    FileLayout plain = usual.layout();
    List<Column> stored =
        unbounded(Stream.concat(plain.stored().stream(), rowIds.stream()).toList());
    List<Integer> positions = new ArrayList<>(plain.positions());
    IntStream.range(columns.size(), stored.size()).forEach(positions::add);
    this.target = usual;
    this.order =
        order.equals(plain.order())
            ? usual.order()
            : order.stream().map(key -> order(key, columns)).reduce(Comparator::thenComparing);
    this.layout =
        new FileLayout(
            plain.folder(),
            stored,
            positions,
            List.of(),
            order,
            plain.codec(),
            plain.zstdLevel(),
            fileBytes);
  }

  /**
   * The columns as a compaction copies them. Not every writer pads text or holds it to its length,
   * and what it has stored must stay as it is.
   */
  public static List<Column> unbounded(List<Column> columns) {
    return columns.stream().map(column -> column.withType(unbounded(column.type()))).toList();
  }

  private static Type unbounded(Type type) {
    if (type instanceof Type.Struct struct) {
      return new Type.Struct(unbounded(struct.fields()));
    }
    if (type instanceof Type.ArrayOf array) {
      return new Type.ArrayOf(array.elementId(), unbounded(array.element()), array.containsNull());
    }
    if (type instanceof Type.MapOf map) {
      return new Type.MapOf(
          map.keyId(),
          unbounded(map.key()),
          map.valueId(),
          unbounded(map.value()),
          map.valueContainsNull());
    }
    return type.kind() == Type.Kind.CHAR || type.kind() == Type.Kind.VARCHAR ? Type.STRING : type;
  }

  /** Says where the next files go. */
  public void sendTo(FileSink target, Row partition) {
    this.target = target;
    this.partition = partition;
  }

  @Override
  public FileLayout layout() {
    return layout;
  }

  @Override
  public Row partitionOf(Row row) {
    return partition;
  }

  @Override
  public Optional<Comparator<Row>> order() {
    return order;
  }

  @Override
  public Location locate(Row partition, String name) {
    return target.locate(partition, name);
  }

  @Override
  public void add(FileEntry file, Row partition, ParquetMetadata footer) {
    target.add(file, partition, footer);
  }

  /** The term is a column or a field of a struct, and the order ascending with nulls first. */
  private static Comparator<Row> order(Layout.SortOrder key, List<Column> columns) {
    Function<Row, @Nullable Object> value = row -> row;
    List<Column> fields = columns;
    for (String name : ((Expression.Field) key.term()).path()) {
      int position = fields.stream().map(Column::name).toList().indexOf(name);
      value = value.andThen(parent -> parent instanceof Row row ? row.get(position) : null);
      fields =
          fields.get(position).type() instanceof Type.Struct struct ? struct.fields() : List.of();
    }
    return Comparator.comparing(value, Comparator.nullsFirst(MergedFiles::compare));
  }

  /** As Parquet's statistics order values. */
  @SuppressWarnings("unchecked")
  private static int compare(Object one, Object other) {
    if (one instanceof String text) {
      return Arrays.compareUnsigned(text.getBytes(UTF_8), ((String) other).getBytes(UTF_8));
    }
    return one instanceof byte[] bytes
        ? Arrays.compareUnsigned(bytes, (byte[]) other)
        : ((Comparable<Object>) one).compareTo(other);
  }

  /** The only kind of order that a table can be given here in place of its own. */
  public static Layout.SortOrder ascending(List<String> path) {
    return new Layout.SortOrder(new Expression.Field(path), true, true);
  }
}
