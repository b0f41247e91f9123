package dev.tarn.engine.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpellingTest {
  private static Object load(String type, String text) {
    return Loads.into("a " + type, "a\n\"" + text + "\"\n", "--base_year=1950")
        .rows()
        .get(0)
        .get(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DATE          | 31-Jan-49                     | 2049-01-31
          DATE          | 31JAN50                       | 1950-01-31
          DATE          | Sept. 3rd, 2030               | 2030-09-03
          DATE          | Thursday, 31 January 2030     | 2030-01-31
          DATE          | 2030年1月31日                 | 2030-01-31
          DATE          | 1/31/2030 12:00:00 AM         | 2030-01-31
          TIME          | 12:05 pm                      | 12:05
          TIME          | 9:05:01,5                     | 09:05:01.500
          TIMESTAMP     | Thu, 31 Jan 2030 10:00:00 GMT | 2030-01-31T10:00:00Z
          TIMESTAMP     | 31.01.2030 1:00 +01:00        | 2030-01-31T00:00:00Z
          TIMESTAMP_NTZ | 1/31/2030, 11:59 PM           | 2030-01-31T23:59
          BOOLEAN       | WAHR                          | true
          DOUBLE        | 1,5E-3                        | 0.0015
          DOUBLE        | .5                            | 0.5
          DECIMAL(9,2)  | (1.234.567,5)                 | -1234567.50
          LONG          | +1 234 567                    | 1234567
          """)
  void theUsualSpellingsAreRead(String type, String text, String value) {
    assertThat(load(type, text)).hasToString(value);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DATE          | 31/02/2030
          DATE          | 31/01/2030 10:00
          DATE          | 31 Smarch 2030
          TIME          | 13:05 PM
          TIMESTAMP     | 31/01/2030 10:00 EST
          TIMESTAMP_NTZ | 31/01/2030 10:00 UTC
          LONG          | 1,23,4
          LONG          | 1,234 567
          LONG          | (-5)
          LONG          | -5-
          LONG          | 5²
          DECIMAL(9,2)  | 1.234,567
          DOUBLE        | 5 m
          """)
  void whatWouldBeAGuessOrALossIsRefused(String type, String text) {
    assertThatThrownBy(() -> load(type, text))
        .hasMessageContainingAll("'" + text + "'", "does not fit");
  }
}
