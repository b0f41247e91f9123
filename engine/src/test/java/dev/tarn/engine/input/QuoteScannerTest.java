package dev.tarn.engine.input;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuoteScannerTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      `a,  "b"`              | true
      ` "a",b`               | true
      `5" pipe, "b"`         | true
      `"a, ""b"" c", "d"`    | true
      `"a, ""b"", c",d`      | false
      `"a, ",b`              | false
      `a "b",c`              | false
      """)
  void findsOnlyThoseThatStartAFieldWhereverTheTextIsCut(String text, boolean expected) {
    for (int cut = 1; cut < text.length(); cut++) {
      QuoteScanner scanner = new QuoteScanner(',');
      assertThat(
              scanner.findsSpacedQuote(text.substring(0, cut))
                  || scanner.findsSpacedQuote(text.substring(cut)))
          .as("cut at %s", cut)
          .isEqualTo(expected);
    }
  }
}
