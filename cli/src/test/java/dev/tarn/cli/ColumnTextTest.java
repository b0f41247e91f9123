package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Column;
import dev.tarn.engine.ddl.ColumnParser;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The columns that the command line prints can be given back to {@code --columns}. */
class ColumnTextTest {
  @Test
  void anyColumnsReadBackFromTheirOwnText() {
    for (int seed = 0; seed < 1000; seed++) {
      List<Column> columns = new RandomData(seed).columns(3, 4);
      assertThat(ColumnParser.parse(write(columns))).as("seed %s", seed).isEqualTo(columns);
    }
  }

  @Test
  void damagedTextGivesColumnsOrAPosition() {
    for (int seed = 0; seed < 3000; seed++) {
      Random random = new Random(seed);
      StringBuilder text = new StringBuilder(write(new RandomData(seed).columns(2, 3)));
      int at = random.nextInt(text.length());
      text.replace(at, at + random.nextInt(4), text.substring(at / 2, at / 2 + random.nextInt(2)));
      try {
        List<Column> columns = ColumnParser.parse(text.toString());
        assertThat(ColumnParser.parse(write(columns))).as("seed %s", seed).isEqualTo(columns);
      } catch (InvalidArgumentException e) {
        assertThat(e).as("seed %s", seed).hasMessageStartingWith("At position ");
      }
    }
  }

  private static String write(List<Column> columns) {
    return columns.stream().map(Column::toString).collect(Collectors.joining(", "));
  }
}
