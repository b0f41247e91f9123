package dev.tarn.core.jobs;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.job.JobInfo;
import dev.tarn.api.job.JobProgress;
import dev.tarn.api.job.JobState;
import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.core.objects.Edit;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Tree;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.StoreReader;
import dev.tarn.core.store.body.JobBody;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The stored jobs. They are numbered in each metalake, and named so that a list gives the newest
 * first. Each new one makes room for itself.
 */
final class JobRows {
  private static final int KEPT = 10_000;
  private static final int KEPT_OF_TABLE = 100;
  private static final long LAST = 999_999_999_999L;
  private static final int MAX_TEXT = 8_000;

  private JobRows() {}

  static String key(long number) {
    return String.format(Locale.ROOT, "%012d", LAST - number);
  }

  static long number(Entry job) {
    return LAST - Long.parseLong(job.name());
  }

  static boolean isNumber(String text) {
    return text.matches("[1-9]\\d{0,10}");
  }

  static JobBody body(Entry job) {
    return (JobBody) job.body();
  }

  static Name name(Node job) {
    return job.metalake().name().child(Long.toString(number(job.entry())));
  }

  static Node find(Tree tree, Name name) {
    if (name.size() != 2 || !isNumber(name.last())) {
      throw missing(name);
    }
    return tree.find(
            tree.metalake(name.parts().get(0)), ObjectKind.JOB, key(Long.parseLong(name.last())))
        .orElseThrow(() -> missing(name));
  }

  static NotFoundException missing(Name name) {
    return new NotFoundException(
        ObjectKind.JOB,
        name,
        "There is no job '%s' that you may see. Old jobs are forgotten.".formatted(name.last()));
  }

  /** The newest first. */
  static List<Entry> on(StoreReader store, UUID table) {
    return store.referring(JobBody.on(table)).stream()
        .sorted(Comparator.comparing(Entry::name))
        .toList();
  }

  /** The oldest first. */
  static List<Entry> unfinished(StoreReader store) {
    return store.referring(JobBody.UNFINISHED).stream()
        .sorted(Comparator.comparing(Entry::since).thenComparingLong(JobRows::number))
        .toList();
  }

  static Node add(Edit edit, Node metalake, JobBody body) {
    StoreReader store = edit.store();
    long number =
        1
            + store.list(metalake.id(), ObjectKind.JOB, "", 1).stream()
                .mapToLong(JobRows::number)
                .sum();
    on(store, body.table()).stream().skip(KEPT_OF_TABLE - 1).forEach(old -> forget(edit, old));
    if (number > KEPT) {
      store
          .list(metalake.id(), ObjectKind.JOB, key(number - KEPT + 1), 10)
          .forEach(old -> forget(edit, old));
    }
    return edit.attach(metalake, key(number), body);
  }

  /**
   * A job that was run by hand has nobody to try it again, so it has failed once it is abandoned.
   */
  static JobBody current(Entry job, Instant now) {
    JobBody body = body(job);
    return body.origin() == JobInfo.Origin.BY_HAND && body.isAbandoned(now)
        ? body.ended(
            JobState.FAILED,
            null,
            "The process that ran it has ended, or has lost the catalog.",
            requireNonNull(body.hold()).until())
        : body;
  }

  /** The job that a runner holds, even if its lease has run out, as long as nobody has taken it. */
  static Optional<Node> heldBy(Edit edit, UUID job, UUID runner) {
    return edit.reread(job)
        .filter(
            node -> {
              JobBody.Hold hold = body(node.entry()).hold();
              return hold != null && hold.runner().equals(runner);
            });
  }

  /** Returns whether the runner is to go on. */
  static boolean renew(Edit edit, UUID job, UUID runner, @Nullable JobProgress progress) {
    return heldBy(edit, job, runner)
        .filter(node -> body(node.entry()).holdsTable(edit.now()))
        .map(node -> edit.note(node, body(node.entry()).renewed(runner, progress, edit.now())))
        .filter(node -> body(node.entry()).status().state() == JobState.RUNNING)
        .isPresent();
  }

  static String bounded(String text) {
    return text.length() <= MAX_TEXT ? text : text.substring(0, MAX_TEXT) + "...";
  }

  static MaintenanceReport bounded(MaintenanceReport report) {
    return new MaintenanceReport(
        report.outcome(),
        report.before(),
        report.after(),
        report.version(),
        report.notes().stream().limit(20).map(JobRows::bounded).toList());
  }

  private static void forget(Edit edit, Entry job) {
    if (current(job, edit.now()).status().state().hasEnded()) {
      edit.erase(job);
    }
  }
}
