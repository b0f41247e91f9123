package dev.tarn.engine.load;

import dev.tarn.engine.value.BadValueException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the values of a file show about one of its conventions, such as the order of a date. */
final class ConventionClues<C extends Enum<C>> {
  private final Class<C> kind;
  private final Reader<C> reader;
  private final Map<Integer, Finding<C>> fields = new HashMap<>();

  /** Fields with values of another sort. What they show says nothing about other fields. */
  private final Set<Integer> mixed = new HashSet<>();

  interface Reader<C> {
    /** What a text means under a convention, or null if it means nothing. */
    @Nullable String read(String text, C convention);
  }

  /** The conventions that remain possible, and the value that last narrowed them. */
  record Finding<C>(Set<C> possible, String witness) {}

  ConventionClues(Class<C> kind, Reader<C> reader) {
    this.kind = kind;
    this.reader = reader;
  }

  /** What the text means under each convention that can read it. */
  Map<C, String> readings(String text) {
    Map<C, String> readings = new EnumMap<>(kind);
    for (C convention : EnumSet.allOf(kind)) {
      String reading = reader.read(text, convention);
      if (reading != null) {
        readings.put(convention, reading);
      }
    }
    return readings;
  }

  void observe(int field, String text, long line) {
    Set<C> possible = readings(text).keySet();
    Finding<C> before = in(field);
    if (possible.isEmpty()) {
      mixed.add(field);
    } else if (!possible.containsAll(before.possible)) {
      String witness = "line %s has %s".formatted(line, BadValueException.quote(text));
      fields.put(field, narrow(before, new Finding<>(possible, witness)));
    }
  }

  Finding<C> in(int field) {
    return fields.getOrDefault(field, new Finding<>(EnumSet.allOf(kind), ""));
  }

  /** What a field shows together with all the others. */
  Finding<C> around(int field) {
    Finding<C> finding = in(field);
    List<Integer> others = new ArrayList<>(fields.keySet());
    others.removeAll(mixed);
    for (int other : others) {
      finding = narrow(finding, in(other));
    }
    return finding;
  }

  private Finding<C> narrow(Finding<C> before, Finding<C> more) {
    Set<C> both = EnumSet.noneOf(kind);
    both.addAll(before.possible);
    return both.retainAll(more.possible) ? new Finding<>(both, more.witness) : before;
  }
}
