package dev.tarn.engine.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.type.Type;
import dev.tarn.engine.ddl.ColumnParser;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueParserTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          BOOLEAN              | Yes                         | true
          INT                  | ' +7.0 '                    | 7
          LONG                 | -9223372036854775808        | -9223372036854775808
          FLOAT                | 0.1                         | 0.1
          DOUBLE               | 0.10000000000000001         | 0.1
          DOUBLE               | -inf                        | -Infinity
          DECIMAL(4,2)         | 1.5e1                       | 15.00
          DECIMAL(2,2)         | 0                           | 0.00
          DATE                 | 2030-01-02 00:00:00         | 2030-01-02
          TIME                 | 03:04                       | 03:04:00
          TIMESTAMP            | 2030-01-02 03:04:05.5+02    | 2030-01-02T01:04:05.500Z
          TIMESTAMP            | 2030-01-02T03:04            | 2030-01-02T03:04:00Z
          TIMESTAMP_NTZ        | 2030-01-02                  | 2030-01-02T00:00:00
          VARCHAR(1)           | 😀                          | 😀
          ARRAY<DECIMAL(30,1)> | [12345678901234567890123.4] | [12345678901234567890123.4]
          STRUCT<a INT, b INT> | {"b": 1}                    | {"a":null,"b":1}
          MAP<ARRAY<INT>, INT> | {"[1, 2]": 3}               | {"[1,2]":3}
          """)
  void otherSpellingsOfTheSameValueAreRead(String typeText, String text, String canonical) {
    Type type = type(typeText);
    assertThat(ValueText.text(ValueParser.parse(text, type), type)).isEqualTo(canonical);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          BOOLEAN                | maybe                       | true or false
          BYTE                   | 128                         | from -128 to 127
          INT                    | 1.5                         | whole number
          INT                    | 1,234                       | plain number
          LONG                   | 9223372036854775808         | whole number
          FLOAT                  | 16777217                    | would become 1.6777216E7
          DOUBLE                 | 9007199254740993            | would become
          DOUBLE                 | 1e999                       | would become Infinity
          DOUBLE                 | 1e-999                      | would become 0.0
          DOUBLE                 | 1d                          | plain number
          DECIMAL(4,2)           | 1.005                       | 2 digits after the point
          DECIMAL(4,2)           | 100                         | 2 digits before the point
          DECIMAL(4,2)           | 1e999999999                 | plain number
          DATE                   | 2030-02-30                  | no such day
          DATE                   | 03/04/2030                  | like 2030-12-31
          DATE                   | 2030-01-02 03:04:05         | like 2030-12-31
          TIMESTAMP              | 2030-01-02 03:04:05.1234567 | 6 digits of a second
          TIMESTAMP              | +999999-01-02 03:04         | out of range
          TIMESTAMP              | 2030-01-02 03:04+25         | no such offset
          TIMESTAMP_NTZ          | 2030-01-02T03:04:05Z        | zone would be lost
          CHAR(2)                | abc                         | 3 characters
          BINARY                 | abc                         | base64
          UUID                   | 1-1-1-1-1                   | 8-4-4-4-12
          ARRAY<INT>             | [1                          | not valid JSON
          ARRAY<INT>             | [1] [2]                     | more follows
          ARRAY<INT>             | [[1]]                       | in place of
          ARRAY<INT NOT NULL>    | [null]                      | a null
          ARRAY<STRING>          | ["\\ud83d"]                 | half of a character
          MAP<INT, INT>          | {"1": 1, "01": 2}           | twice
          STRUCT<a INT>          | {"b": 1}                    | 'b' is unknown
          STRUCT<a INT NOT NULL> | {}                          | lacks the field 'a'
          """)
  void whatWouldChangeIsRefusedWithTheReason(String type, String text, String reason) {
    assertThatThrownBy(() -> ValueParser.parse(text, type(type)))
        .isInstanceOf(BadValueException.class)
        .hasMessageContaining(reason);
  }

  private static Type type(String text) {
    return ColumnParser.parse("a " + text).get(0).type();
  }
}
