package dev.tarn.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Change;
import dev.tarn.api.ColumnChange;
import dev.tarn.api.Name;
import dev.tarn.api.TableChange;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Position;
import dev.tarn.api.type.Type;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A random list of changes applies whole, with every row still readable, or not at all. */
class ChangesApplyWholeTest {
  private static final int SEEDS = 10;
  private static final int ROUNDS = 4;

  @ParameterizedTest
  @ValueSource(strings = {"iceberg", "delta"})
  void aRandomListOfChangesAppliesWholeOrNotAtAll(String format, @TempDir Path data) {
    try (TestServer server = new TestServer(data);
        Tarn tarn = Tarn.connect(server.url())) {
      for (int seed = 0; seed < SEEDS; seed++) {
        Story story = new Story(tarn, format, seed);
        for (int round = 0; round < ROUNDS; round++) {
          story.appendARow();
          story.alter("seed" + seed + "_round" + round);
        }
      }
    }
  }

  /** One table, and what it should hold. */
  private static final class Story {
    private final Tarn tarn;
    private final Random random;
    private final RandomChanges changes;
    private final List<Object> rows = new ArrayList<>();
    private TableInfo table;

    Story(Tarn tarn, String format, int seed) {
      this.tarn = tarn;
      random = new Random(new SplittableRandom(seed).nextLong());
      RandomColumns columns = new RandomColumns(random, Integer.MAX_VALUE);
      changes = new RandomChanges(random, columns);
      Name name = Name.of("default", "main", "default", "seed" + seed);
      table = tarn.tables().create(name, TableDefinition.of(format, columns.columns(3)));
    }

    void appendARow() {
      Row row = (Row) value(new Type.Struct(table.columns()));
      tarn.rows(table).append(List.of(row).iterator());
      rows.add(row);
    }

    /** Tries a list that ends in an impossible change, and then the same without it. */
    void alter(String mark) {
      List<TableChange> list =
          new ArrayList<>(
              List.of(
                  Change.rename(mark),
                  Change.updateComment(mark),
                  Change.setProperty("mark", mark)));
      Type.Struct type = new Type.Struct(RandomColumns.meaning(table.columns()));
      List<Object> expected = new ArrayList<>(rows);
      for (int i = random.nextInt(6); i >= 0; i--) {
        RandomChanges.Step step = changes.next(type);
        list.add(step.change());
        type = (Type.Struct) step.type();
        expected.replaceAll(step.values());
      }
      List<TableChange> spoilt = new ArrayList<>(list);
      spoilt.add(impossible(type.fields().get(0)));

      assertThatThrownBy(() -> tarn.tables().alter(table.name(), spoilt), "%s", spoilt)
          .isInstanceOfAny(InvalidArgumentException.class, UnsupportedException.class);
      assertThat(tarn.tables().load(table.name()).definition())
          .as("%s", spoilt)
          .isEqualTo(table.definition());
      assertThat(read()).as("%s", spoilt).containsExactlyInAnyOrderElementsOf(rows);

      tarn.tables().alter(table.name(), list);
      table = tarn.tables().load(table.name().parent().child(mark));
      assertThat(RandomColumns.meaning(table.columns())).as("%s", list).isEqualTo(type.fields());
      assertThat(table.comment()).isEqualTo(mark);
      assertThat(table.properties()).containsEntry("mark", mark);
      assertThat(read()).as("%s", list).containsExactlyInAnyOrderElementsOf(expected);
      rows.clear();
      rows.addAll(expected);
    }

    private TableChange impossible(Column column) {
      return switch (random.nextInt(4)) {
        case 0 -> new ColumnChange.DropColumn(List.of("absent"), false);
        case 1 ->
            new ColumnChange.UpdateColumnType(
                List.of(column.name()), column.type().equals(Type.INT) ? Type.DATE : Type.INT);
        case 2 -> new ColumnChange.UpdateColumnAutoIncrement(List.of(column.name()), true);
        default ->
            new ColumnChange.AddColumn(
                List.of(), Column.of("required", Type.INT).notNull(), Position.LAST);
      };
    }

    private List<Object> read() {
      List<Object> read = new ArrayList<>();
      try (RowReader reader = tarn.rows(table).read()) {
        reader.forEachRemaining(read::add);
      }
      return read;
    }

    private Object value(Type type) {
      int number = random.nextInt(100_000);
      return switch (type.kind()) {
        case BOOLEAN -> number % 2 == 0;
        case INT -> number;
        case LONG -> random.nextLong();
        case FLOAT -> random.nextFloat();
        case DOUBLE -> random.nextDouble();
        case DECIMAL -> BigDecimal.valueOf(number, 2);
        case DATE -> LocalDate.ofEpochDay(number);
        case TIMESTAMP -> Instant.ofEpochMilli(number);
        case STRING -> "text " + number;
        case BINARY -> new byte[] {(byte) number};
        case ARRAY -> List.of(value(((Type.ArrayOf) type).element()));
        case MAP -> Map.of(value(((Type.MapOf) type).key()), value(((Type.MapOf) type).value()));
        case STRUCT ->
            Row.of(
                ((Type.Struct) type)
                    .fields().stream()
                        .map(
                            field ->
                                field.nullable() && random.nextInt(6) == 0
                                    ? null
                                    : value(field.type()))
                        .toArray());
        default -> throw new AssertionError(type);
      };
    }
  }
}
