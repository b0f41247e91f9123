package dev.tarn.core.tables;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import dev.tarn.api.error.TarnException;
import dev.tarn.core.format.Formats;
import dev.tarn.core.format.TableState;
import dev.tarn.core.objects.Caller;
import dev.tarn.core.objects.NameLocks;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.Slot;
import dev.tarn.core.store.body.Body;
import dev.tarn.core.store.body.IntentBody;
import dev.tarn.core.store.body.TableBody;
import dev.tarn.storage.Location;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Completes or abandons every write that was cut short after it had made its reservation. */
public final class Recovery {
  private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

  /** How long another node gets to finish after a restart of the database has taken its locks. */
  private static final Duration GRACE = Duration.ofSeconds(5);

  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final Workspace workspace;
  private final Formats formats;
  private final TableRefresher refresher;
  private final NameLocks locks;

  public Recovery(Workspace workspace, Formats formats, TableRefresher refresher, NameLocks locks) {
    this.workspace = workspace.as(Caller.FILES);
    this.formats = formats;
    this.refresher = refresher;
    this.locks = locks;
  }

  /** An object store that hangs must not keep local catalogs from opening, so it is left behind. */
  public void runAtStart() {
    Map<Boolean, List<Entry>> byIsLocal = due().collect(partitioningBy(this::isLocal));
    settleAll(requireNonNull(byIsLocal.get(true)), () -> false);
    List<Entry> remote = requireNonNull(byIsLocal.get(false));
    if (!remote.isEmpty()) {
      CompletableFuture.runAsync(
              () -> settleAll(remote, () -> false),
              task -> {
                Thread thread = new Thread(task, "tarn-recovery");
                thread.setDaemon(true);
                thread.start();
              })
          .completeOnTimeout(null, PATIENCE.toSeconds(), TimeUnit.SECONDS)
          .join();
    }
  }

  public void run(BooleanSupplier stop) {
    settleAll(due().sorted(Comparator.comparing(entry -> !isLocal(entry))).toList(), stop);
  }

  private Stream<Entry> due() {
    Instant settled =
        workspace.store().peers().exist() ? workspace.clock().instant().minus(GRACE) : Instant.MAX;
    return workspace.store().inState(Entry.State.RESERVED).stream()
        .filter(entry -> !entry.since().isAfter(settled));
  }

  private boolean isLocal(Entry reserved) {
    Optional<Entry> table =
        reserved.body() instanceof IntentBody intent
            ? workspace.store().get(intent.table())
            : Optional.of(reserved);
    return table.stream()
        .flatMap(entry -> entry.body().claims().stream())
        .allMatch(claim -> Location.parse(claim).isLocal());
  }

  private void settleAll(List<Entry> entries, BooleanSupplier stop) {
    for (Entry entry : entries) {
      if (stop.getAsBoolean()) {
        return;
      }
      try {
        // A writer that is still at work holds these.
        List<Slot> slots = new ArrayList<>(List.of(entry.slot()));
        if (entry.body() instanceof IntentBody intent) {
          workspace.store().get(intent.table()).ifPresent(table -> slots.add(table.slot()));
        }
        locks.holding(
            slots, () -> workspace.store().get(entry.id()).filter(entry::equals).map(this::settle));
      } catch (TarnException e) {
        LOG.warn(
            "The unfinished table '{}' keeps its name for now: {}", entry.name(), e.getMessage());
      }
    }
  }

  private Entry settle(Entry entry) {
    Optional<TableState> written = written(entry.body());
    if (written.isPresent()) {
      return workspace.edit(edit -> Reservations.complete(edit, entry, written.get())).entry();
    }
    // Once it is condemned no writer can complete it, and the purge removes what files it has.
    return workspace.edit(
        edit ->
            edit.reread(entry.id())
                .filter(node -> node.entry().equals(entry))
                .map(
                    node -> entry.body().managed() ? edit.condemn(node).entry() : edit.erase(entry))
                .orElse(entry));
  }

  private Optional<TableState> written(Body reserved) {
    if (reserved instanceof IntentBody intent) {
      return workspace
          .store()
          .get(intent.table())
          .map(table -> (TableBody) table.body())
          .filter(
              table -> {
                refresher.repair(table);
                return formats
                    .table(intent.planned().definition().format())
                    .wasWritten(intent.planned(), table.location());
              })
          .map(table -> intent.planned());
    }
    return refresher.refresh((TableBody) reserved).map(TableBody::state);
  }
}
