package dev.tarn.api;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A part of a list.
 *
 * @param next the {@link PageRequest#after} of the following page, or null if this is the last
 */
public record Page<T>(List<T> items, @Nullable String next) {
  public Page {
    items = List.copyOf(items);
  }

  /** Follows a list to its end, as in {@code Page.all(page -> tables.list(schema, page))}. */
  public static <T> List<T> all(Function<PageRequest, Page<T>> list) {
    List<T> all = new ArrayList<>();
    String after = null;
    do {
      Page<T> page = list.apply(new PageRequest(after, PageRequest.MAX_SIZE));
      all.addAll(page.items());
      after = page.next();
    } while (after != null);
    return all;
  }

  /** The same part of the list, with each item transformed. */
  public <R> Page<R> map(Function<? super T, R> transform) {
    return new Page<>(items.stream().map(transform).toList(), next);
  }
}
