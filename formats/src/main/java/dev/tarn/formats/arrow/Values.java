package dev.tarn.formats.arrow;

import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** One field's values in a batch, which are decoded when they are asked for. */
record Values(int length, IntFunction<@Nullable Object> decoder) {
  @Nullable Object get(long index) {
    return decoder.apply((int) Objects.checkIndex(index, length));
  }
}
