package dev.tarn.acceptance.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.acceptance.Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The model of one table, which only one thread changes. It ends at a drop, or at the first change
 * that is not acknowledged.
 */
final class Life {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final State ABSENT = new State("", 0);

  private final Cluster cluster;
  private final Random random;
  private final Door door;
  private final List<String> names;
  private final Consumer<String> violations;

  /** One state while all goes well; two after a change whose outcome is unknown. */
  private final Set<State> allowed = new HashSet<>(Set.of(ABSENT));

  /** The name that the table has, and the step that its properties show. */
  private record State(String name, int step) {}

  Life(Cluster cluster, Random random, String name, Consumer<String> violations) {
    this.cluster = cluster;
    this.random = random;
    this.door = pick(List.of(Door.values()));
    this.names = List.of(name + "_left", name + "_right");
    this.violations = violations;
  }

  /** Changes the table through any node, and after each change reads it through every node. */
  void live(Runnable onAcknowledged) {
    State state = new State(names.get(0), 0);
    boolean alive = change(door.create(state.name(), cluster.folder().resolve("external")), state);
    for (int step = 1; alive && step <= 8; step++) {
      onAcknowledged.run();
      check(false);
      String other = names.get(1 - names.indexOf(state.name()));
      String name = state.name();
      int choice = random.nextInt(10);
      state =
          choice == 0
              ? ABSENT
              : choice < 3
                  ? new State(other, state.step())
                  : new State(choice < 6 ? other : name, step);
      Door.Request request =
          choice == 0
              ? pick(door.others()).drop(name)
              : choice < 3
                  ? door.rename(name, other)
                  : choice < 6 ? Door.commitAndRename(name, step, other) : door.commit(name, step);
      alive = change(request, state) && choice != 0;
    }
    if (allowed.size() == 1) {
      check(false);
    }
  }

  /**
   * Compares what each node says with the model.
   *
   * @param settled whether every node must answer
   */
  void check(boolean settled) {
    Set<State> seen = new HashSet<>();
    for (int node = 0; node < Cluster.NODES; node++) {
      try {
        State state = read(cluster.node(node));
        seen.add(state);
        if (!allowed.contains(state)) {
          violations.accept(
              "stale, lost or half applied: node %s has %s for the %s table %s, not one of %s"
                  .formatted(node, state, door.format, names, allowed));
        }
      } catch (UncheckedIOException e) {
        if (settled) {
          throw e;
        }
      }
    }
    if (seen.size() > 1) {
      violations.accept("the nodes disagree on " + names + ": " + seen);
    }
  }

  private boolean change(Door.Request request, State next) {
    Server.Answer answer;
    try {
      answer = request.send(cluster.node(random.nextInt(Cluster.NODES)));
    } catch (UncheckedIOException e) {
      answer = new Server.Answer(500, "");
    }
    if (answer.status() < 300) {
      allowed.clear();
    } else if (answer.status() != 500 && answer.status() != 503) {
      violations.accept("refused: %s gave %s".formatted(request, answer));
    }
    if (answer.status() < 300 || answer.status() == 500) {
      allowed.add(next);
    }
    return answer.status() < 300;
  }

  private State read(Server node) {
    Door through = pick(door.others());
    List<State> found = new ArrayList<>();
    for (String name : names) {
      Server.Answer answer = through.load(name).send(node);
      try {
        if (answer.status() == 503) {
          throw new IOException(answer.body());
        }
        JsonNode properties = JSON.readTree(answer.body()).at(through.properties);
        if (answer.status() == 200 && properties.path("a").equals(properties.path("b"))) {
          found.add(new State(name, properties.path("a").asInt()));
        } else if (answer.status() != 404) {
          violations.accept("half applied, or failed: %s is %s".formatted(name, answer));
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    if (found.size() > 1) {
      violations.accept("one table has two names: " + found);
    }
    return found.isEmpty() ? ABSENT : found.get(0);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
