package dev.tarn.core.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.core.storage.CatalogStorage;
import dev.tarn.storage.Location;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadSetTest {
  private final ReadSet reads = new ReadSet();

  @Test
  void anAnswerThatReadNothingIsNotCached() {
    assertThat(reads.validity()).isEmpty();
  }

  @Test
  void anAnswerIsValidWhileEveryTestPasses() {
    AtomicBoolean unchanged = new AtomicBoolean(true);
    reads.add("a", () -> Optional.of(() -> true));
    reads.add("b", () -> Optional.of(unchanged::get));
    BooleanSupplier valid = reads.validity().orElseThrow();
    assertThat(valid.getAsBoolean()).isTrue();

    unchanged.set(false);

    assertThat(valid.getAsBoolean()).isFalse();
  }

  @Test
  void aTestThatCouldNotBeMadeForfeitsEvenIfItsFailureIsIgnored() {
    reads.add("a", () -> Optional.of(() -> true));

    assertThatThrownBy(
            () ->
                reads.add(
                    "b",
                    () -> {
                      throw new IllegalStateException();
                    }))
        .isInstanceOf(IllegalStateException.class);

    assertThat(reads.validity()).isEmpty();
  }

  @Test
  void tooManyTestsForfeit() {
    IntStream.range(0, 1000).forEach(i -> reads.add(i, () -> Optional.of(() -> true)));

    assertThat(reads.validity()).isEmpty();
  }

  @Test
  void anyUseOfTheStorageForfeits(@TempDir Path folder) {
    reads.add("a", () -> Optional.of(() -> true));
    CatalogStorage storage = CatalogStorage.local().readBy(reads);
    assertThat(reads.validity()).isPresent();

    assertThat(storage.exists(Location.of(folder))).isTrue();

    assertThat(reads.validity()).isEmpty();
  }
}
