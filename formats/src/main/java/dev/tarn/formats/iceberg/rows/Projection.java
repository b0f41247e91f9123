package dev.tarn.formats.iceberg.rows;

import dev.tarn.api.rows.Row;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Narrows rows to some of their fields. */
final class Projection {
  private Projection() {}

  /**
   * Takes the {@code wanted} fields, by id and through structs, from rows of all that was {@code
   * read}.
   */
  static UnaryOperator<Row> of(Types.StructType read, Types.StructType wanted) {
    List<Function<Row, @Nullable Object>> fields = new ArrayList<>();
    for (Types.NestedField field : wanted.fields()) {
      Types.NestedField source = read.field(field.fieldId());
      int position = read.fields().indexOf(source);
      if (field.type().isStructType()) {
        UnaryOperator<Row> inner = of(source.type().asStructType(), field.type().asStructType());
        fields.add(row -> row.get(position) instanceof Row struct ? inner.apply(struct) : null);
      } else {
        fields.add(row -> row.get(position));
      }
    }
    return row -> {
      @Nullable Object[] values = new Object[fields.size()];
      Arrays.setAll(values, i -> fields.get(i).apply(row));
      return Row.of(values);
    };
  }
}
