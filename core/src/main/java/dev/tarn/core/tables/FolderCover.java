package dev.tarn.core.tables;

import dev.tarn.storage.Location;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** A few canonical folders that hold any number of others, so that they fit in a table's row. */
final class FolderCover {
  private static final int MOST = 100;

  private final UnaryOperator<Location> canonical;
  private final Set<Location> seen = new HashSet<>();
  private final Set<Location> cover = new HashSet<>();

  FolderCover(UnaryOperator<Location> canonical) {
    this.canonical = canonical;
  }

  /** Folders are merged only when there are too many, and then the deepest. */
  void add(Location folder) {
    if (seen.add(folder)) {
      cover.add(canonical.apply(folder));
    }
    while (cover.size() > MOST) {
      Location deepest =
          Collections.max(cover, Comparator.comparingInt(each -> each.enclosingKeys().size()));
      Location parent = deepest.parent();
      cover.removeIf(parent::contains);
      // No real table has files at the roots of so many buckets.
      if (!parent.equals(deepest)) {
        cover.add(parent);
      }
    }
  }

  /** Literal, and in order. */
  List<String> urls() {
    return cover.stream().map(Location::toLiteral).sorted().toList();
  }
}
