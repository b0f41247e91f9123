package dev.tarn.core.objects;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.ObjectKind;
import dev.tarn.core.store.StoreReader;
import dev.tarn.core.store.body.CursorBody;
import dev.tarn.core.store.body.ReminderBody;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;

/**
 * The scheduler's agenda. An object has at most one reminder, whose row is named by its time, so
 * the first of a list is the one that is due first.
 */
public record Reminders(Edit edit) {
  private static final String CURSOR = "schedule";

  /** The scheduler's row, which is there from when it first had a policy to act on. */
  public static Optional<Node> cursor(Tree tree) {
    return tree.find(null, ObjectKind.JOB, CURSOR);
  }

  public static Optional<ReminderBody> of(StoreReader store, UUID object) {
    return store.get(idFor(object)).map(entry -> (ReminderBody) entry.body());
  }

  public static Optional<ReminderBody> firstDue(StoreReader store, Instant now) {
    return cursor(new Tree(store)).stream()
        .flatMap(cursor -> store.list(cursor.id(), ObjectKind.JOB, "", 1).stream())
        .map(entry -> (ReminderBody) entry.body())
        .filter(first -> !first.due().isAfter(now))
        .findFirst();
  }

  public Node moveCursor(long position) {
    CursorBody body = new CursorBody(position);
    return cursor(edit.tree())
        .map(row -> edit.note(row, body))
        .orElseGet(() -> edit.attach(null, CURSOR, body));
  }

  /** Notes a commit. It does not cut short the wait that follows a failure. */
  public void committed(UUID table) {
    Instant now = edit.now();
    ReminderBody old = of(edit.store(), table).orElseGet(() -> ReminderBody.of(table, now));
    ReminderBody.Commits earlier = old.commits();
    ReminderBody noted =
        old.withCommits(new ReminderBody.Commits(earlier == null ? now : earlier.first(), now));
    put(earlier == null && old.failures() == 0 && old.due().isAfter(now) ? noted.at(now) : noted);
  }

  /** Does nothing if there is no scheduler. */
  public void put(ReminderBody reminder) {
    cursor(edit.tree())
        .ifPresent(
            cursor -> {
              UUID id = idFor(reminder.object());
              forget(reminder.object());
              edit.attach(
                  id,
                  cursor,
                  String.format(Locale.ROOT, "%015d %s", reminder.due().toEpochMilli(), id),
                  reminder);
            });
  }

  public void forget(UUID object) {
    edit.store().get(idFor(object)).ifPresent(edit::erase);
  }

  private static UUID idFor(UUID object) {
    return UUID.nameUUIDFromBytes(("reminder of " + object).getBytes(UTF_8));
  }
}
