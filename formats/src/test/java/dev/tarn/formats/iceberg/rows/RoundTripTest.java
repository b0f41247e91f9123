package dev.tarn.formats.iceberg.rows;

import static dev.tarn.formats.iceberg.rows.TestTable.by;
import static dev.tarn.formats.iceberg.rows.TestTable.iceberg;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Type;
import dev.tarn.formats.rows.RandomRows;
import dev.tarn.formats.rows.WriteLimits;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Any schema that Iceberg can hold, and any rows of it, come back as they went in. */
class RoundTripTest {
  private static final List<Type> SIMPLE =
      List.of(
          Type.BOOLEAN,
          Type.INT,
          Type.LONG,
          Type.FLOAT,
          Type.DOUBLE,
          Type.DATE,
          Type.TIME,
          Type.TIMESTAMP,
          Type.TIMESTAMP_NTZ,
          new Type.Temporal(Type.Kind.TIMESTAMP, 9),
          new Type.Temporal(Type.Kind.TIMESTAMP_NTZ, 9),
          Type.STRING,
          Type.BINARY,
          Type.UUID,
          new Type.Sized(Type.Kind.FIXED, 5));
  private static final List<String> NAMES = List.of("a", "A", "a b", "x,y", "é", "\"", "1", "😀");

  static IntStream seeds() {
    return IntStream.range(0, 20);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void rowsSurviveWithEachTypeAsAPartition(int seed, @TempDir Path folder) {
    RandomRows any = new RandomRows(seed, SIMPLE, NAMES);
    List<Column> columns = new ArrayList<>(any.fields(3));
    columns.add(
        Column.of("p", seed < SIMPLE.size() ? SIMPLE.get(seed) : Type.decimal(seed * 2, 3)));
    columns.add(Column.of("nothing", Type.NULL));
    List<Row> rows = any.rows(columns, 8);
    try (TestTable table = new TestTable(folder)) {
      table.create(iceberg(3).withColumns(columns).withLayout(by(Expression.field("p"))));

      table
          .rows(table.tarn.commits(), new WriteLimits(1 << 20, 1 << 20, 3))
          .append(rows.iterator());

      assertThat(table.read()).containsExactlyInAnyOrderElementsOf(rows);
    }
  }
}
