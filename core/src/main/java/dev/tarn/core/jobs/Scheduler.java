package dev.tarn.core.jobs;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.job.JobInfo;
import dev.tarn.api.job.JobState;
import dev.tarn.api.job.JobStatus;
import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.MaintenanceTask;
import dev.tarn.api.maintenance.Optimize;
import dev.tarn.api.storage.AccessMode;
import dev.tarn.core.access.Guard;
import dev.tarn.core.objects.AttachmentPoint;
import dev.tarn.core.objects.Caller;
import dev.tarn.core.objects.Edit;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Reminders;
import dev.tarn.core.objects.Tree;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.policies.Mandate;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.Slot;
import dev.tarn.core.store.StoreReader;
import dev.tarn.core.store.body.JobBody;
import dev.tarn.core.store.body.ReminderBody;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns reminders into checks of tables' health, and what those find into jobs. A reminder stays
 * while its check runs, put off to a later time, so a node that dies loses nothing.
 */
public record Scheduler(Workspace workspace, Guard guard, Pace pace) {
  private static final Duration CHECK_TIME = Duration.ofMinutes(10);

  /** Each commit would otherwise bring a vacuum and an analysis of a busy table. */
  private static final Duration REST = Duration.ofDays(1);

  private static final int BATCH = 200;

  /**
   * A table to check.
   *
   * @param tasks those that may run now, if its health calls for them
   * @param optimized the versions that jobs have committed, which are not optimized again
   * @param until the time that its reminder was put off to
   */
  public record Check(
      UUID table,
      Mandate mandate,
      List<MaintenanceTask> tasks,
      List<Long> optimized,
      Instant until) {}

  public boolean hasPolicies() {
    return Mandate.anyIn(workspace.store());
  }

  /** Whether {@link #take} has anything to do. */
  public boolean isDue() {
    return Reminders.firstDue(workspace.store(), workspace.clock().instant()).isPresent();
  }

  /** Deals with the first reminder that is due, which may or may not call for a check. */
  public Optional<Check> take() {
    Optional<ReminderBody> due = Reminders.firstDue(workspace.store(), workspace.clock().instant());
    if (due.isEmpty()) {
      return Optional.empty();
    }
    ReminderBody reminder = due.get();
    Node object = reachable(workspace.store(), reminder.object()).orElse(null);
    Mandate mandate = object == null ? null : Mandate.of(workspace, object).orElse(null);
    return workspace.edit(
        edit -> {
          if (!Reminders.of(edit.store(), reminder.object()).equals(due)) {
            return Optional.empty();
          }
          new Reminders(edit).forget(reminder.object());
          if (object != null && object.entry().kind() != ObjectKind.TABLE) {
            descend(edit, reminder, mandate != null && !mandate.tasks().isEmpty());
          } else if (mandate != null && !mandate.tasks().isEmpty()) {
            return begin(edit, reminder, mandate);
          }
          return Optional.empty();
        });
  }

  /**
   * What a check looks at, and as whom.
   *
   * @throws TarnException if the table has gone, or the rights that its maintenance needs have
   */
  public JobQueue.Target target(Check check) {
    Name table = workspace.tree().byId(ObjectKind.TABLE, check.table()).name();
    Caller caller = check.mandate().caller();
    guard.as(caller).requireFiles(ObjectKind.TABLE, table, AccessMode.READ_WRITE);
    return new JobQueue.Target(check.table(), table, caller);
  }

  /**
   * Queues the jobs that a check has found needed.
   *
   * @param next when to check again if no commit comes; null for never
   */
  public void checked(Check check, List<MaintenanceTask> needed, @Nullable Instant next) {
    workspace.edit(
        edit -> {
          boolean busy = isBusy(edit, check.table());
          if (!busy) {
            check.tasks().stream()
                .filter(needed::contains)
                .forEach(task -> add(edit, check, task, UnaryOperator.identity()));
          }
          Reminders reminders = new Reminders(edit);
          Reminders.of(edit.store(), check.table())
              .map(old -> needed.isEmpty() ? old.withFailures(0) : old)
              .ifPresent(
                  old -> {
                    // Neither a prompt during the check must be lost, nor work that had to wait.
                    if (old.commits() != null
                        || !old.due().equals(check.until())
                        || (busy && !needed.isEmpty())) {
                      reminders.put(old.at(edit.now()));
                    } else if (next != null) {
                      reminders.put(old.at(next));
                    } else if (needed.isEmpty()) {
                      reminders.forget(check.table());
                    }
                  });
          return check;
        });
  }

  /** A check is no job, but its failure is recorded as one's, where people look for it. */
  public void failed(Check check, TarnException failure) {
    workspace.edit(
        edit -> {
          add(
              edit,
              check,
              check.mandate().tasks().get(0),
              job ->
                  job.ended(
                      JobState.FAILED, null, JobRows.bounded(failure.getMessage()), edit.now()));
          JobQueue.backOff(edit, pace, check.table());
          return check;
        });
  }

  /** Gives a check back because this node stops. */
  public void release(Check check) {
    workspace.edit(
        edit -> {
          new Reminders(edit).put(ReminderBody.of(check.table(), edit.now()));
          return check;
        });
  }

  /** An object, unless it or one above it is dropped or disabled. */
  static Optional<Node> reachable(StoreReader store, UUID id) {
    try {
      return store
          .get(id)
          .map(new Tree(store)::nodeOf)
          .filter(
              node ->
                  node.upwards()
                      .allMatch(
                          each -> each.entry().state() == Entry.State.LIVE && Tree.isInUse(each)));
    } catch (NotFoundException purged) {
      return Optional.empty();
    }
  }

  private Optional<Check> begin(Edit edit, ReminderBody reminder, Mandate mandate) {
    Reminders reminders = new Reminders(edit);
    Instant now = edit.now();
    ReminderBody.Commits commits = reminder.commits();
    if (commits != null && pace.settled(commits).isAfter(now)) {
      reminders.put(reminder.at(pace.settled(commits)));
      return Optional.empty();
    }
    if (isBusy(edit, reminder.object())) {
      reminders.put(reminder.at(now.plus(pace.quiet())));
      return Optional.empty();
    }
    reminders.put(reminder.withCommits(null).at(now.plus(CHECK_TIME)));
    List<Entry> jobs = JobRows.on(edit.store(), reminder.object());
    return Optional.of(
        new Check(
            reminder.object(),
            mandate,
            mandate.tasks().stream()
                .filter(
                    task ->
                        jobs.stream()
                            .noneMatch(job -> isResting(task, JobRows.body(job), job.since(), now)))
                .toList(),
            jobs.stream()
                .map(JobRows::body)
                .filter(
                    job -> job.task() instanceof Optimize && job.origin() == JobInfo.Origin.POLICY)
                .flatMap(job -> Stream.ofNullable(job.status().report()))
                .flatMap(report -> Stream.ofNullable(report.version()))
                .toList(),
            now.plus(CHECK_TIME)));
  }

  /**
   * Whether a job makes it too soon for the same task again. A table that was skipped rests too.
   */
  private static boolean isResting(MaintenanceTask task, JobBody job, Instant made, Instant now) {
    MaintenanceReport report = job.status().report();
    return report != null
        && job.task().equals(task)
        && made.plus(REST).isAfter(now)
        && (!(task instanceof Optimize) || report.outcome() == MaintenanceReport.Outcome.SKIPPED);
  }

  private static boolean isBusy(Edit edit, UUID table) {
    return JobRows.on(edit.store(), table).stream()
        .anyMatch(job -> !JobRows.current(job, edit.now()).status().state().hasEnded());
  }

  private static void add(
      Edit edit, Check check, MaintenanceTask task, UnaryOperator<JobBody> then) {
    reachable(edit.store(), check.table())
        .ifPresent(
            table ->
                JobRows.add(
                    edit,
                    table.metalake(),
                    then.apply(
                        new JobBody(
                            table.id(),
                            table.name(),
                            task,
                            check.mandate().author(),
                            JobInfo.Origin.POLICY,
                            JobStatus.NEW,
                            null))));
  }

  /**
   * Passes a reminder on to what an object holds. Tables go a batch at a time, each behind the
   * last, so a large schema does not hold up the tables that are being written.
   */
  private static void descend(Edit edit, ReminderBody reminder, boolean maintained) {
    Reminders reminders = new Reminders(edit);
    UUID parent = reminder.object();
    if (reminder.after().isEmpty()) {
      edit.store()
          .children(
              parent,
              EnumSet.of(ObjectKind.CATALOG, ObjectKind.SCHEMA),
              EnumSet.of(Entry.State.LIVE),
              Integer.MAX_VALUE)
          .forEach(child -> reminders.put(ReminderBody.of(child.id(), edit.now())));
    }
    List<Entry> tables = edit.store().list(parent, ObjectKind.TABLE, reminder.after(), BATCH);
    tables.stream()
        .filter(
            table ->
                maintained
                    || edit.store()
                        .find(Slot.of(table.id(), ObjectKind.BINDING, AttachmentPoint.SELF))
                        .isPresent())
        .forEach(table -> reminders.put(ReminderBody.of(table.id(), edit.now())));
    if (tables.size() == BATCH) {
      reminders.put(
          new ReminderBody(
              parent, edit.now().plusMillis(1), null, 0, tables.get(BATCH - 1).name()));
    }
  }
}
