package dev.tarn.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.error.InvalidArgumentException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NameTest {
  @Test
  void anyPartsSurviveBeingWrittenAndRead() {
    Random random = new Random(1);
    List<String> pieces = List.of("a", ".", "`", "``", " ", "é", "/", "🚚");
    for (int round = 0; round < 2000; round++) {
      List<String> parts = new ArrayList<>();
      for (int part = random.nextInt(4); part >= 0; part--) {
        parts.add(
            random
                .ints(1 + random.nextInt(4), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(Collectors.joining()));
      }
      assertThat(Name.parse(new Name(parts).toString()).parts()).isEqualTo(parts);
    }
  }

  @Test
  void peopleSeeANameWithoutItsMetalake() {
    assertThat(Name.of("lake", "sales", "q1.2030").display()).isEqualTo("sales.`q1.2030`");
    assertThat(Name.of("lake").display()).isEqualTo("lake");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ".", "a..b", "a.", "`a", "a.``"})
  void malformedTextIsRefused(String text) {
    assertThatThrownBy(() -> Name.parse(text)).isInstanceOf(InvalidArgumentException.class);
  }
}
