package dev.tarn.engine.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.engine.ddl.ColumnParser;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnDefaultsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          STRING        | 'new'                               | new
          STRING        | 'NULL'                              | NULL
          STRING        | NULL                                | null
          LONG          | -7L                                 | -7
          DECIMAL(5,2)  | 1.5BD                               | 1.50
          BOOLEAN       | TRUE                                | true
          DATE          | DATE '2030-01-02'                   | 2030-01-02
          TIMESTAMP     | TIMESTAMP'2030-01-02 03:00:00+01:00' | 2030-01-02T02:00:00Z
          TIMESTAMP_NTZ | '2030-01-02 03:00:00'               | 2030-01-02T03:00
          """)
  void aConstantInSparksSqlIsFilledIn(String type, String sql, String value) {
    assertThat(String.valueOf(ColumnDefaults.of(column(type, sql)))).isEqualTo(value);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          STRING    | current_user()
          STRING    | 'a' 'b'
          STRING    | 007
          INT       | 1.5
          BINARY    | 'YWI='
          TIMESTAMP | '2030-01-02 03:00:00'
          """)
  void anythingElseIsRefused(String type, String sql) {
    assertThatThrownBy(() -> ColumnDefaults.of(column(type, sql)))
        .hasMessageContainingAll("leaves out a,", sql, "Give its values");
  }

  private static Column column(String type, String sql) {
    return ColumnParser.parse("a " + type).get(0).withDefaultValue(new Expression.Unparsed(sql));
  }
}
