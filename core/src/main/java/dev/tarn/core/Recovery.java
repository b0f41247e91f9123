package dev.tarn.core;

import dev.tarn.api.error.TarnException;
import dev.tarn.core.format.TableState;
import dev.tarn.core.store.Body;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.Slot;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Completes or abandons every write that was cut short after it had made its reservation. */
final class Recovery {
  private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

  /** How long another node gets to finish after a restart of the database has taken its locks. */
  private static final Duration GRACE = Duration.ofSeconds(5);

  private final Workspace workspace;
  private final Estate estate;

  Recovery(Workspace workspace, Estate estate) {
    this.workspace = workspace.as(Caller.FILES);
    this.estate = estate;
  }

  void run() {
    Instant settled =
        workspace.store().peers().exist() ? workspace.clock().instant().minus(GRACE) : Instant.MAX;
    for (Entry entry : workspace.store().inState(Entry.State.RESERVED)) {
      if (entry.since().isAfter(settled)) {
        continue;
      }
      try {
        // A writer that is still at work holds these.
        List<Slot> slots = new ArrayList<>(List.of(entry.slot()));
        if (entry.body() instanceof Body.Intent intent) {
          workspace.store().get(intent.table()).ifPresent(table -> slots.add(table.slot()));
        }
        estate
            .locks()
            .holding(
                slots,
                () -> workspace.store().get(entry.id()).filter(entry::equals).map(this::settle));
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
    if (reserved instanceof Body.Intent intent) {
      return workspace
          .store()
          .get(intent.table())
          .map(table -> (Body.Table) table.body())
          .filter(
              table ->
                  estate
                      .formats()
                      .table(table.variant())
                      .wasWritten(intent.planned(), table.location()))
          .map(table -> intent.planned());
    }
    return new TableFiles(workspace, estate.formats())
        .refresh((Body.Table) reserved)
        .map(Body.Table::state);
  }
}
