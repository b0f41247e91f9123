package dev.tarn.core.source;

import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import java.util.List;

/** Pages of names that a source gives all at once. */
public final class Pages {
  private Pages() {}

  public static Page<String> of(List<String> names, PageRequest page) {
    String after = page.after();
    List<String> rest =
        names.stream()
            .filter(name -> after == null || PageRequest.ORDER.compare(name, after) > 0)
            .distinct()
            .sorted(PageRequest.ORDER)
            .toList();
    return rest.size() <= page.size()
        ? new Page<>(rest, null)
        : new Page<>(rest.subList(0, page.size()), rest.get(page.size() - 1));
  }
}
