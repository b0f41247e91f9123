package dev.tarn.core.migration;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.migration.ImportRequest;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The names that an import takes. A path is a name below the catalog. */
final class Patterns {

  private final List<List<String>> included;
  private final List<List<String>> excluded;

  Patterns(ImportRequest request) {
    included = parse(request.include());
    excluded = parse(request.exclude());
  }

  boolean takes(List<String> path) {
    return !covers(excluded, path) && (included.isEmpty() || covers(included, path));
  }

  /** Whether an object is taken, or something in it may be. */
  boolean reaches(ObjectKind kind, List<String> path) {
    return kind == ObjectKind.SCHEMA ? enters(path) : takes(path);
  }

  private boolean enters(List<String> schema) {
    return !covers(excluded, schema)
        && (included.isEmpty() || included.stream().anyMatch(pattern -> agree(pattern, schema)));
  }

  /** Whether a pattern is this very name. */
  boolean spellsOut(List<String> path) {
    return included.contains(path);
  }

  private static boolean covers(List<List<String>> patterns, List<String> path) {
    return patterns.stream()
        .anyMatch(pattern -> pattern.size() <= path.size() && agree(pattern, path));
  }

  private static boolean agree(List<String> pattern, List<String> path) {
    return IntStream.range(0, Math.min(pattern.size(), path.size()))
        .allMatch(level -> matches(pattern.get(level), path.get(level)));
  }

  /** Only the last star is ever gone back to, so no pattern takes long. */
  private static boolean matches(String pattern, String name) {
    int[] wanted = pattern.codePoints().toArray();
    int[] given = name.codePoints().toArray();
    int at = 0;
    int star = -1;
    int resume = 0;
    int next = 0;
    while (next < given.length) {
      if (at < wanted.length && wanted[at] == '*') {
        star = at++;
        resume = next;
      } else if (at < wanted.length && (wanted[at] == '?' || wanted[at] == given[next])) {
        at++;
        next++;
      } else if (star >= 0) {
        at = star + 1;
        next = ++resume;
      } else {
        return false;
      }
    }
    return Arrays.stream(wanted, at, wanted.length).allMatch(rest -> rest == '*');
  }

  private static List<List<String>> parse(List<String> patterns) {
    return patterns.stream().map(pattern -> Name.parse(pattern).parts()).toList();
  }
}
