package dev.tarn.cli.command;

import dev.tarn.api.ObjectInfo;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.cli.console.Console;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of a list, which is whole unless they say otherwise. */
final class Paging {
  @Option(
      names = "--max_results",
      paramLabel = "N",
      converter = Values.Count.class,
      description = "The most to list. Default, or 0: all.")
  private long maxResults;

  @Option(names = "--page_token", paramLabel = "NAME", description = "Start after this name.")
  private @Nullable String after;

  boolean isGiven() {
    return maxResults > 0 || after != null;
  }

  /** Pages through objects of several parents, by their full names. */
  <T extends ObjectInfo> List<T> among(List<T> objects, Console console) {
    NavigableMap<String, T> byName = new TreeMap<>(PageRequest.ORDER);
    objects.forEach(object -> byName.put(object.name().display(), object));
    return fetch(
        page -> {
          Map<String, T> rest = page.after() == null ? byName : byName.tailMap(page.after(), false);
          List<T> items = rest.values().stream().limit(page.size()).toList();
          return new Page<>(
              items,
              items.size() < rest.size() ? items.get(items.size() - 1).name().display() : null);
        },
        console);
  }

  <T> List<T> fetch(Function<PageRequest, Page<T>> list, Console console) {
    long wanted = maxResults == 0 ? Long.MAX_VALUE : maxResults;
    List<T> items = new ArrayList<>();
    String next = after == null || after.isEmpty() ? null : after;
    do {
      int size = (int) Math.min(wanted - items.size(), PageRequest.MAX_SIZE);
      Page<T> page = list.apply(new PageRequest(next, size));
      items.addAll(page.items());
      next = page.next();
    } while (next != null && items.size() < wanted);
    if (next != null) {
      console.remark("There are more. Go on with --page_token '%s'.".formatted(next));
    }
    return items;
  }
}
