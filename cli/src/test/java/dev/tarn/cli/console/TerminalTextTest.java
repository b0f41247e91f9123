package dev.tarn.cli.console;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TerminalTextTest {
  @ParameterizedTest
  @CsvSource({
    "abc, 3",
    "e\u0301, 1",
    "東京, 4",
    "한글, 4",
    "ｱ, 1",
    "😀, 2",
    "⭐, 2",
    "❤\uFE0F, 2",
    "🇳🇴, 2",
    "🀄, 2",
    "a\u200Bb, 2",
    "कि, 2",
    "👍🏽, 2",
    "👩\u200D🔬, 2"
  })
  void widthCountsCells(String text, int cells) {
    assertThat(TerminalText.width(text)).isEqualTo(cells);
  }

  @Test
  void whatWouldSteerATerminalIsSpelledOut() {
    assertThat(TerminalText.harmless("é\t\r\007\233" + (char) 0x202E))
        .isEqualTo("é\\t\\r\\u0007\\u009b\\u202e");
  }
}
