package dev.tarn.core.tables;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.core.access.LocationGuard;
import dev.tarn.core.files.FileOwnership;
import dev.tarn.core.format.Formats;
import dev.tarn.core.format.TableState;
import dev.tarn.core.objects.Edit;
import dev.tarn.core.objects.FolderClaims;
import dev.tarn.core.objects.NameLocks;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Tree;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.store.ChangeWatch;
import dev.tarn.core.store.body.Body;
import dev.tarn.core.store.body.TableBody;
import dev.tarn.storage.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes plans through their commit points: files first, then the store. */
public record TableWriter(
    Workspace workspace,
    LocationGuard locationGuard,
    Formats formats,
    FileOwnership ownership,
    NameLocks locks) {
  private static final Logger LOG = LoggerFactory.getLogger(TableWriter.class);

  Node write(List<Name> names, Supplier<TablePlan> planner) {
    return writeAll(names, () -> List.of(planner.get())).get(0);
  }

  /**
   * Makes plans and applies all of them or none, while nobody else here writes under these names.
   *
   * @param names every name that the plans' tables have or are to have
   */
  List<Node> writeAll(List<Name> names, Supplier<List<TablePlan>> planner) {
    Tree tree = workspace.tree();
    return locks.holding(
        names.stream().map(name -> tree.slotOf(ObjectKind.TABLE, name)).toList(),
        () -> {
          List<TablePlan> plans = planner.get();
          plans.forEach(this::requireLocations);
          plans.stream().filter(plan -> !plan.onlyRenames()).forEach(this::requireHeld);
          List<Node> written = commit(plans);
          plans.forEach(plan -> plan.draft().tidy(plan.body().managed()));
          return written;
        });
  }

  /** Refuses a plan as {@link #write} would before it writes any file. */
  void check(TablePlan plan) {
    requireLocations(plan);
    requireHeld(plan);
    checkAhead(plan);
  }

  /**
   * Checks the locations that a table is about to get, which files that it is made from may have
   * chosen.
   */
  private void requireLocations(TablePlan plan) {
    if (workspace.caller().administrator()) {
      return;
    }
    TableBody before = plan.before() == null ? null : plan.before().body(TableBody.class);
    Location location = plan.body().location();
    if (before == null ? !plan.body().managed() : !before.location().equals(location)) {
      locationGuard.require(Privilege.CREATE_EXTERNAL_TABLE, plan.name(), location);
    }
    List<String> named = new ArrayList<>(formats.locationsIn(plan.body().properties()));
    named.removeAll(before == null ? List.of() : formats.locationsIn(before.properties()));
    locationGuard.requireAll(plan.name(), named, () -> List.of(location));
  }

  private void requireHeld(TablePlan plan) {
    ownership.requireNotBorrowed(plan.body());
    if (plan.before() != null && ownership.isMarkedOnTakeover(plan.body())) {
      ownership.requireNotTakenOver(plan.body());
    }
  }

  private List<Node> commit(List<TablePlan> plans) {
    if (plans.stream().anyMatch(plan -> plan.draft().commitsItself())) {
      if (plans.size() > 1) {
        throw new UnsupportedException("Tables of this format cannot share a transaction.");
      }
      TablePlan plan = plans.get(0);
      return List.of(
          plan.changesOnlyFiles() ? writeFiles(plan) : Reservations.write(workspace, plan));
    }
    plans.forEach(this::checkAhead);
    List<TableState> written = new ArrayList<>();
    try {
      plans.forEach(plan -> written.add(plan.draft().write()));
      return workspace.edit(
          edit ->
              IntStream.range(0, plans.size())
                  .mapToObj(i -> store(edit, plans.get(i), written.get(i)))
                  .toList());
    } catch (OutcomeUnknownException e) {
      // The store may point to the files.
      throw e;
    } catch (TarnException e) {
      plans.subList(0, written.size()).forEach(plan -> plan.draft().discard());
      throw e;
    }
  }

  /** There is nothing to reserve. The change is made whether or not the store gets to log it. */
  private Node writeFiles(TablePlan plan) {
    Node before = requireNonNull(plan.before());
    Body body = plan.body().withState(plan.draft().write());
    ChangeWatch.changed();
    try {
      return workspace.edit(
          edit -> edit.touch(edit.tree().byId(ObjectKind.TABLE, plan.id()), body));
    } catch (TarnException e) {
      LOG.warn(
          "A change to the files of {} is not in the change log: {}",
          before.name(),
          e.getMessage());
      return before;
    }
  }

  /** The transaction checks this too. Here it keeps files out of a folder that is another's. */
  private void checkAhead(TablePlan plan) {
    Node before = plan.before();
    if (before == null
        ? !plan.body().managed()
        : !before.entry().body().claims().equals(plan.body().claims())) {
      FolderClaims.requireFree(workspace.store(), workspace.caller(), plan.id(), plan.body());
    }
  }

  private Node store(Edit edit, TablePlan plan, TableState written) {
    Body body = plan.body().withState(written);
    if (plan.redeemsStaging()) {
      new StagedTables(workspace).redeem(edit, plan);
    }
    Node before = plan.before();
    if (before == null) {
      return edit.create(
          plan.id(), edit.tree().schema(plan.name().parent()), plan.name().last(), body);
    }
    if (plan.isFollowUp()) {
      return edit.note(edit.tree().unchanged(before), body);
    }
    return edit.alter(
        edit.tree().unchanged(before),
        edit.tree().schema(plan.name().parent()),
        plan.name().last(),
        body);
  }
}
