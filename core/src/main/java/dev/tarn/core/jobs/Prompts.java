package dev.tarn.core.jobs;

import dev.tarn.api.ObjectKind;
import dev.tarn.api.activity.Event;
import dev.tarn.core.objects.ObjectSummary;
import dev.tarn.core.objects.Reminders;
import dev.tarn.core.objects.Tree;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.policies.Mandate;
import dev.tarn.core.store.ChangeLog;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.LoggedChange;
import dev.tarn.core.store.body.CursorBody;
import dev.tarn.core.store.body.PolicyBody;
import dev.tarn.core.store.body.ReminderBody;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/**
 * Reads the change log, and leaves a reminder for each object whose maintenance a change bears on.
 */
public final class Prompts {
  private static final int BATCH = 1_000;

  private final Workspace workspace;

  /** Changes that prompt nothing are not worth a write each, so the stored cursor may lag this. */
  private long read;

  public Prompts(Workspace workspace) {
    this.workspace = workspace;
  }

  /** Reads one batch, and returns whether there are more. For one thread only. */
  public boolean follow() {
    ChangeLog log = workspace.store().log();
    long stored = position(workspace.tree());
    long from = Math.max(read, stored);
    long head = log.head();
    if (stored >= 0 && from == head) {
      return false;
    }
    List<Event> events =
        stored < 0 ? List.of() : log.after(from, BATCH).stream().map(LoggedChange::event).toList();
    if (events.isEmpty() || events.get(0).position() != from + 1) {
      // This is the first reading, or the log has been trimmed past the cursor.
      Set<UUID> all = new HashSet<>();
      workspace
          .store()
          .referring(PolicyBody.WORKING)
          .forEach(policy -> all.addAll(objectsOf(policy.id())));
      store(head, Set.of(), all);
      read = head;
      return false;
    }
    Set<UUID> committed = new HashSet<>();
    Set<UUID> reconsidered = new HashSet<>();
    events.forEach(event -> sort(event, committed, reconsidered));
    committed.removeIf(table -> !isMaintained(table));
    long end = events.get(events.size() - 1).position();
    if (!committed.isEmpty() || !reconsidered.isEmpty() || end - stored >= BATCH) {
      store(end, committed, reconsidered);
    }
    read = end;
    return events.size() == BATCH;
  }

  private void sort(Event event, Set<UUID> committed, Set<UUID> reconsidered) {
    ObjectKind kind = event.object().kind();
    boolean rules =
        event.action() == Event.Action.RESTORE
            || event.differences().stream()
                .anyMatch(each -> each.aspect().equals(ObjectSummary.MAINTENANCE));
    boolean switched =
        event.action() == Event.Action.ALTER
            && event.differences().stream()
                .anyMatch(each -> Set.of("state", "content").contains(each.aspect()));
    if (kind == ObjectKind.POLICY) {
      if (rules || switched || event.action() == Event.Action.DROP) {
        reconsidered.addAll(objectsOf(event.id()));
      }
    } else if (kind == ObjectKind.TABLE) {
      (rules ? reconsidered : committed).add(event.id());
    } else if ((rules || switched)
        && Set.of(ObjectKind.METALAKE, ObjectKind.CATALOG, ObjectKind.SCHEMA).contains(kind)) {
      reconsidered.add(event.id());
    }
  }

  private void store(long position, Set<UUID> committed, Set<UUID> reconsidered) {
    workspace.edit(
        edit -> {
          // Another node may have come further.
          if (position(edit.tree()) < position) {
            Reminders reminders = new Reminders(edit);
            reminders.moveCursor(position);
            committed.forEach(reminders::committed);
            reconsidered.forEach(object -> reminders.put(ReminderBody.of(object, edit.now())));
          }
          return position;
        });
  }

  private List<UUID> objectsOf(UUID policy) {
    boolean matters =
        workspace
            .store()
            .get(policy)
            .filter(entry -> ((PolicyBody) entry.body()).concernsMaintenance())
            .isPresent();
    return matters
        ? workspace.store().referring(policy).stream().map(Entry::parent).toList()
        : List.of();
  }

  private boolean isMaintained(UUID table) {
    return Scheduler.reachable(workspace.store(), table)
        .flatMap(node -> Mandate.of(workspace, node))
        .filter(mandate -> !mandate.tasks().isEmpty())
        .isPresent();
  }

  private static long position(Tree tree) {
    return Reminders.cursor(tree).map(row -> row.body(CursorBody.class).position()).orElse(-1L);
  }
}
