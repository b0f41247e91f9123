package dev.tarn.formats.delta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.rows.Row;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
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

/** Any schema that Delta can hold, and any rows of it, come back as they went in. */
class RoundTripTest {
  static final List<Type> SIMPLE =
      List.of(
          Type.BOOLEAN,
          Type.BYTE,
          Type.SHORT,
          Type.INT,
          Type.LONG,
          Type.FLOAT,
          Type.DOUBLE,
          Type.DATE,
          Type.TIMESTAMP,
          Type.TIMESTAMP_NTZ,
          Type.STRING,
          Type.BINARY,
          new Type.Sized(Type.Kind.VARCHAR, 4),
          new Type.Sized(Type.Kind.CHAR, 4));
  private static final List<String> PLAIN_NAMES =
      List.of("a", "B", "key", "element", "é", "a.b", "\"", "`", "char:<");
  private static final List<String> ANY_NAMES = List.of("a", "a b", "x,y", "(=)", "\n", "\\", "😀");

  static IntStream seeds() {
    return IntStream.range(0, 40);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void rowsSurvive(int seed, @TempDir Path folder) {
    List<String> names = seed % 2 == 0 ? PLAIN_NAMES : ANY_NAMES;
    RandomRows any = new RandomRows(seed, SIMPLE, names);
    List<Column> data = any.fields(3);
    List<Column> columns = new ArrayList<>(data);
    List<String> partitions = new ArrayList<>();
    for (int i = seed % 3; i > 0; i--) {
      Column partition = Column.of(any.pick(names) + "p" + i, any.primitive());
      columns.add(any.random.nextInt(columns.size() + 1), partition);
      partitions.add(partition.name());
    }
    List<Row> rows = any.rows(columns, 12);
    TestTable table = new TestTable(folder);

    TableDefinition created =
        table
            .create(
                TableDefinition.of("delta", columns).withLayout(Layout.partitionedBy(partitions)))
            .definition();
    table.rows(created, true, new WriteLimits(1 << 20, 1 << 20, 4)).append(rows.iterator());

    assertThat(Columns.shape(created.columns())).isEqualTo(columns);
    assertThat(table.read()).containsExactlyInAnyOrderElementsOf(rows);
  }
}
