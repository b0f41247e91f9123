package dev.tarn.core.jobs;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.job.JobInfo;
import dev.tarn.api.job.JobProgress;
import dev.tarn.api.job.JobState;
import dev.tarn.api.job.JobStatus;
import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.storage.AccessMode;
import dev.tarn.core.access.Guard;
import dev.tarn.core.access.StandIns;
import dev.tarn.core.objects.Caller;
import dev.tarn.core.objects.Edit;
import dev.tarn.core.objects.FederatedIds;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Reminders;
import dev.tarn.core.objects.Tree;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.policies.Mandate;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.body.Author;
import dev.tarn.core.store.body.JobBody;
import dev.tarn.core.store.body.ReminderBody;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The jobs that servers run. A node takes one by a lease, which also holds the job's table. Each
 * attempt has a runner's id of its own, so one that has lost its lease can record nothing.
 */
public record JobQueue(Workspace workspace, Guard guard, Pace pace) {
  static final int ATTEMPTS = 5;

  /** One attempt at a job. */
  public record Claim(UUID job, UUID runner, JobBody body) {}

  /** A table by its present name, and the caller to work on it as. */
  public record Target(UUID id, Name table, Caller caller) {}

  public List<JobState> unfinished() {
    return JobRows.unfinished(workspace.store()).stream()
        .map(job -> JobRows.body(job).status().state())
        .toList();
  }

  /** For a process that has just opened a store of its own, whose earlier runners are all gone. */
  public void recover() {
    if (!workspace.store().peers().exist()) {
      workspace.edit(
          edit ->
              JobRows.unfinished(edit.store()).stream()
                  .filter(
                      job ->
                          JobRows.body(job).hold() != null
                              && JobRows.body(job).origin() != JobInfo.Origin.BY_HAND)
                  .map(job -> abandon(edit, job))
                  .toList());
    }
  }

  /** Takes the oldest job that is due and whose table is free. */
  public Optional<Claim> take() {
    Instant now = workspace.clock().instant();
    List<Entry> seen = JobRows.unfinished(workspace.store());
    if (seen.stream().noneMatch(job -> JobRows.body(job).isAbandoned(now))
        && next(seen, now).isEmpty()) {
      return Optional.empty();
    }
    return workspace.edit(
        edit -> {
          JobRows.unfinished(edit.store()).stream()
              .filter(job -> JobRows.body(job).isAbandoned(edit.now()))
              .forEach(job -> abandon(edit, job));
          return next(JobRows.unfinished(edit.store()), edit.now())
              .map(
                  job -> {
                    UUID runner = UUID.randomUUID();
                    JobBody started = JobRows.body(job).started(runner, edit.now());
                    edit.note(edit.tree().nodeOf(job), started);
                    return new Claim(job.id(), runner, started);
                  });
        });
  }

  /**
   * What a job works on, and as whom. Empty if it is a policy's, and no policy asks for it now.
   *
   * @throws TarnException if the table has gone, or the rights that the job needs have
   */
  public Optional<Target> target(Claim claim) {
    JobBody body = claim.body();
    Tree tree = workspace.tree();
    Node table =
        FederatedIds.isDerived(body.table()) ? null : tree.byId(ObjectKind.TABLE, body.table());
    Name name = table == null ? body.tableName() : table.name();
    Optional<Caller> caller =
        table != null && body.origin() == JobInfo.Origin.POLICY
            ? Mandate.of(workspace, table)
                .filter(mandate -> mandate.tasks().contains(body.task()))
                .map(Mandate::caller)
            : Optional.of(submitter(tree.metalake(name.parts().get(0)), body.author()));
    caller.ifPresent(
        runsAs -> guard.as(runsAs).requireFiles(ObjectKind.TABLE, name, AccessMode.READ_WRITE));
    return caller.map(runsAs -> new Target(body.table(), name, runsAs));
  }

  /** Returns whether to go on. */
  public boolean renew(Claim claim, @Nullable JobProgress progress) {
    return workspace.edit(edit -> JobRows.renew(edit, claim.job(), claim.runner(), progress));
  }

  /** This and the other ways to end an attempt give the job's state, unless the lease was lost. */
  public Optional<JobState> succeed(Claim claim, MaintenanceReport report) {
    return end(
        claim,
        (edit, body) -> {
          if (body.origin() == JobInfo.Origin.POLICY) {
            Reminders.of(edit.store(), body.table())
                .ifPresent(old -> new Reminders(edit).put(old.withFailures(0)));
          }
          return body.ended(JobState.SUCCEEDED, JobRows.bounded(report), null, edit.now());
        });
  }

  public Optional<JobState> fail(Claim claim, TarnException failure) {
    return end(claim, (edit, body) -> failed(edit, body, failure.getMessage(), mayPass(failure)));
  }

  /** Ends a job that no policy asks for any more. */
  public Optional<JobState> withdraw(Claim claim) {
    return end(claim, (edit, body) -> body.ended(JobState.CANCELLED, null, null, edit.now()));
  }

  /** Gives a job back because this node stops, which is no fault of the job's. */
  public Optional<JobState> release(Claim claim) {
    return end(
        claim,
        (edit, body) ->
            body.status().state() == JobState.CANCELLING
                ? body.ended(JobState.CANCELLED, null, null, edit.now())
                : body.requeued(
                    body.status().attempts() - 1, "Its server was stopped.", edit.now()));
  }

  /** Puts off the next check of a table. The waits go on growing from those of a job's attempts. */
  static void backOff(Edit edit, Pace pace, UUID table) {
    ReminderBody old =
        Reminders.of(edit.store(), table).orElseGet(() -> ReminderBody.of(table, edit.now()));
    int failures = old.failures() + 1;
    new Reminders(edit)
        .put(old.withFailures(failures).at(edit.now().plus(pace.after(ATTEMPTS - 1 + failures))));
  }

  private Caller submitter(Node metalake, Author author) {
    StandIns standIns = new StandIns(workspace, metalake);
    if (standIns.hasLeft(author)) {
      throw new ForbiddenException(
          "The user '%s', who submitted the job, is deleted or disabled.".formatted(author.user()));
    }
    return standIns.of(author, author.groups());
  }

  private static Optional<Entry> next(List<Entry> unfinished, Instant now) {
    Set<UUID> held =
        unfinished.stream()
            .map(JobRows::body)
            .filter(body -> body.holdsTable(now))
            .map(JobBody::table)
            .collect(Collectors.toSet());
    return unfinished.stream()
        .filter(
            job -> {
              JobStatus status = JobRows.body(job).status();
              return status.state() == JobState.QUEUED
                  && (status.retryAt() == null || !status.retryAt().isAfter(now))
                  && !held.contains(JobRows.body(job).table());
            })
        .findFirst();
  }

  private Node abandon(Edit edit, Entry job) {
    JobBody body = JobRows.current(job, edit.now());
    return edit.note(
        edit.tree().nodeOf(job),
        body.status().state().hasEnded()
            ? body
            : failed(edit, body, "The server that ran it has ended, or has lost the store.", true));
  }

  private JobBody failed(Edit edit, JobBody body, String cause, boolean mayPass) {
    int attempts = body.status().attempts();
    if (body.status().state() == JobState.CANCELLING) {
      return body.ended(JobState.CANCELLED, null, null, edit.now());
    }
    if (mayPass && attempts < ATTEMPTS) {
      return body.requeued(attempts, JobRows.bounded(cause), edit.now().plus(pace.after(attempts)));
    }
    if (body.origin() == JobInfo.Origin.POLICY) {
      backOff(edit, pace, body.table());
    }
    return body.ended(JobState.FAILED, null, JobRows.bounded(cause), edit.now());
  }

  private Optional<JobState> end(Claim claim, BiFunction<Edit, JobBody, JobBody> outcome) {
    return workspace.edit(
        edit ->
            JobRows.heldBy(edit, claim.job(), claim.runner())
                .map(job -> edit.note(job, outcome.apply(edit, job.body(JobBody.class))))
                .map(job -> job.body(JobBody.class).status().state()));
  }

  private static boolean mayPass(TarnException failure) {
    return switch (failure.reason()) {
      case CONFLICT, STORAGE, UNAVAILABLE, SOURCE, OUTCOME_UNKNOWN -> true;
      case INVALID_ARGUMENT,
          NOT_FOUND,
          ALREADY_EXISTS,
          NOT_EMPTY,
          IN_USE,
          NOT_IN_USE,
          UNAUTHENTICATED,
          FORBIDDEN,
          UNSUPPORTED,
          INTERNAL ->
          false;
    };
  }
}
