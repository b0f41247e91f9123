package dev.tarn.server.worker;

import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The tasks that wait for a worker, in a line for each user. The pool's lock guards it. */
final class Turns {
  /** Whoever was served last comes last. No line is empty. */
  private final Map<String, Deque<Attempt>> lines = new LinkedHashMap<>();

  int size() {
    return lines.values().stream().mapToInt(Deque::size).sum();
  }

  void add(Attempt attempt) {
    lines.computeIfAbsent(attempt.user(), user -> new ArrayDeque<>()).add(attempt);
  }

  /** The oldest task of the user who has the fewest running. */
  Optional<Attempt> next(Collection<Attempt> running) {
    return lines.values().stream()
        .map(Deque::getFirst)
        .min(
            comparingLong(
                first ->
                    running.stream().filter(each -> each.user().equals(first.user())).count()));
  }

  /** The task that has to go when too many wait: the newest of the user who has the most. */
  Attempt surplus(Attempt newcomer) {
    return lines.values().stream()
        .max(
            comparingInt(Deque<Attempt>::size)
                .thenComparing(line -> line.getLast().equals(newcomer)))
        .orElseThrow()
        .getLast();
  }

  void remove(Attempt attempt) {
    lines.computeIfPresent(
        attempt.user(), (user, line) -> line.remove(attempt) && line.isEmpty() ? null : line);
  }

  /** Lets all other users go before this one. */
  void served(String user) {
    Deque<Attempt> line = lines.remove(user);
    if (line != null) {
      lines.put(user, line);
    }
  }
}
