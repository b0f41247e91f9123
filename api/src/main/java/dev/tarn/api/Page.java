package dev.tarn.api;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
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
    return stream(list, new PageRequest(null, PageRequest.MAX_SIZE)).toList();
  }

  /** The items from one page on. Each further page is read only once the stream gets to it. */
  public static <T> Stream<T> stream(Function<PageRequest, Page<T>> list, PageRequest first) {
    return Stream.iterate(
            Optional.of(list.apply(first)),
            Optional::isPresent,
            page ->
                page.map(Page::next).map(after -> list.apply(new PageRequest(after, first.size()))))
        .flatMap(page -> page.orElseThrow().items().stream());
  }

  /** The same part of the list, with each item transformed. */
  public <R> Page<R> map(Function<? super T, R> transform) {
    return new Page<>(items.stream().map(transform).toList(), next);
  }
}
