package dev.tarn.engine.load;

import dev.tarn.engine.input.InputFiles;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What the user should know about how a source's files were read. */
final class Remarks {
  /** Enough for one file's, and not a screenful for a folder's. */
  private static final int MOST = 12;

  private final Set<String> texts = new LinkedHashSet<>();
  private long padded;

  void addAll(List<String> remarks) {
    texts.addAll(remarks);
  }

  void countPadded(long count) {
    padded += count;
  }

  List<String> about(InputFiles source) {
    List<String> first = new ArrayList<>(texts.stream().limit(MOST).toList());
    if (texts.size() > MOST) {
      first.add("And %s more such remarks.".formatted(texts.size() - MOST));
    }
    if (padded > 0) {
      first.add(
          "Texts in %s with a space at either end, which was kept: %s. --trim drops it."
              .formatted(source.name(), padded));
    }
    return first;
  }
}
