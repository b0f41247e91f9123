package dev.tarn.core.objects;

import dev.tarn.api.ObjectRef;
import dev.tarn.api.activity.Difference;
import dev.tarn.api.activity.Event;
import dev.tarn.core.store.LoggedChange;
import dev.tarn.core.store.Transaction;
import dev.tarn.core.store.body.AttachmentBody;
import dev.tarn.core.store.body.Body;
import dev.tarn.core.store.body.ModelBody;
import dev.tarn.core.store.body.TableBody;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes one transaction's entries of the change log. */
public record ChangeLogWriter(Transaction transaction, Caller caller, Instant now) {

  /** Logs a change that has no differences to tell, such as a drop. */
  void record(Event.Action action, Node node) {
    write(action, node, List.of());
  }

  void created(Node node) {
    List<Difference> differences = ObjectSummary.none().differencesTo(summary(node));
    write(
        node.entry().body() instanceof AttachmentBody ? Event.Action.ALTER : Event.Action.CREATE,
        node,
        differences);
  }

  void altered(Event.Action action, Node before, Node after) {
    List<Difference> differences = new ArrayList<>();
    if (!before.name().equals(after.name())) {
      differences.add(new Difference("name", before.name().display(), after.name().display()));
    }
    Body was = before.entry().body();
    Body is = after.entry().body();
    boolean onlyData =
        was instanceof TableBody old
            && is instanceof TableBody table
            && old.state().definition().equals(table.state().definition());
    if (!onlyData) {
      differences.addAll(summary(before).differencesTo(summary(after)));
    }
    secretsChanged(was, is).forEach(name -> differences.add(new Difference("secret", name, name)));
    if (action == Event.Action.ALTER && differences.isEmpty() && is instanceof TableBody) {
      write(Event.Action.COMMIT, after, differences);
    } else if (action != Event.Action.ALTER
        || !differences.isEmpty()
        || !(is instanceof ModelBody || is instanceof AttachmentBody)) {
      write(action, after, differences);
    }
  }

  public void vacuumed(Node table, List<Difference> differences) {
    write(Event.Action.VACUUM, table, differences);
  }

  /** Logs what was done to a source's object. */
  public void federated(Event.Action action, AttachmentPoint point, List<Difference> differences) {
    write(
        action,
        FederatedIds.of(point.anchor().id(), point.kind(), point.name()),
        point.object(),
        point.anchor(),
        differences);
  }

  private static Stream<String> secretsChanged(Body before, Body after) {
    Map<String, String> old = before.secrets();
    Map<String, String> now = after.secrets();
    return Stream.concat(old.keySet().stream(), now.keySet().stream())
        .distinct()
        .filter(name -> !Objects.equals(old.get(name), now.get(name)))
        .sorted();
  }

  private ObjectSummary summary(Node node) {
    return ObjectSummary.of(node.entry().body(), transaction);
  }

  /** What is attached to an object is part of that object's history. */
  void write(Event.Action action, Node node, List<Difference> differences) {
    Body body = node.entry().body();
    if (body instanceof AttachmentBody) {
      AttachmentPoint point = AttachmentPoint.holding(node);
      if (point.path().isEmpty()) {
        write(action, point.anchor(), differences);
      } else {
        federated(action, point, differences);
      }
      return;
    }
    write(action, node.id(), node.ref(), node.parent(), differences);
  }

  private void write(
      Event.Action action,
      UUID id,
      ObjectRef object,
      @Nullable Node parent,
      List<Difference> differences) {
    List<UUID> scope =
        new ArrayList<>(parent == null ? List.of() : parent.upwards().map(Node::id).toList());
    Collections.reverse(scope);
    if (caller.request() != null) {
      caller.request().made(transaction, now, id);
    }
    transaction.log(
        new LoggedChange(
            new Event(0, now, caller.user(), caller.protocol(), action, id, object, differences),
            scope));
  }
}
