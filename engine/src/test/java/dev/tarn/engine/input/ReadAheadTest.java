package dev.tarn.engine.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReadAheadTest {
  private static final long TEN_TO_A_BATCH = 27_000;

  private final AtomicInteger taken = new AtomicInteger();

  @Test
  void itemsComeInOrderAndAFailureAfterAllThatWereBeforeIt() {
    IllegalStateException failure = new IllegalStateException();
    Supplier<Integer> source =
        () -> {
          if (taken.get() == 95) {
            throw failure;
          }
          return taken.getAndIncrement();
        };
    ReadAhead<Integer> items = new ReadAhead<>(source, item -> TEN_TO_A_BATCH);

    assertThat(Stream.generate(items::next).limit(95))
        .isEqualTo(IntStream.range(0, 95).boxed().toList());
    assertThatThrownBy(items::next).isSameAs(failure);
  }

  @Test
  void anEndlessSourceIsReadOnlyOneBatchAhead() {
    ReadAhead<Integer> items = new ReadAhead<>(taken::getAndIncrement, item -> TEN_TO_A_BATCH);

    assertThat(items.next()).isZero();
    items.awaitIdle();

    assertThat(taken).hasValue(20);
  }
}
