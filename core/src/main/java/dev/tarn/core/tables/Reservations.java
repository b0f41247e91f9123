package dev.tarn.core.tables;

import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.core.format.TableState;
import dev.tarn.core.objects.Edit;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.body.IntentBody;
import dev.tarn.core.store.body.TableBody;
import java.util.UUID;

/**
 * Writes whose commit point is in a table's files. Once those are written the change is there for
 * anyone who reads them, so whatever else it needs, a name or a location, is secured first. {@link
 * Recovery} settles what is cut short in between.
 */
final class Reservations {
  private Reservations() {}

  static Node write(Workspace workspace, TablePlan plan) {
    Entry reserved = workspace.edit(edit -> reserve(edit, plan)).entry();
    TableState written;
    try {
      written = plan.draft().writeAs(workspace.caller().user());
    } catch (OutcomeUnknownException e) {
      throw e;
    } catch (RuntimeException refusal) {
      try {
        workspace.edit(
            edit -> edit.store().get(reserved.id()).filter(reserved::equals).map(edit::erase));
      } catch (TarnException e) {
        refusal.addSuppressed(e);
      }
      throw refusal;
    }
    try {
      return workspace.edit(edit -> complete(edit, reserved, written));
    } catch (StorageException | UnavailableException e) {
      throw new OutcomeUnknownException(
          "The files of %s are written, and the catalog will follow them once its store works again: %s"
              .formatted(plan.name().display(), e.getMessage()),
          e);
    }
  }

  /** Makes the store follow files that are written. It cannot be refused, for that is too late. */
  static Node complete(Edit edit, Entry reserved, TableState written) {
    if (edit.store().get(reserved.id()).filter(reserved::equals).isEmpty()) {
      // Its locks went with a connection, and another node took it for abandoned.
      throw new OutcomeUnknownException(
          "The change to '%s' was cut short, and may or may not have been made. Load the table to see."
              .formatted(reserved.name()));
    }
    Node held = edit.tree().nodeOf(reserved);
    if (!(reserved.body() instanceof IntentBody intent)) {
      return edit.activate(held, held.body(TableBody.class).withState(written));
    }
    edit.erase(reserved);
    Node table =
        edit.reread(intent.table())
            .orElseThrow(() -> new NotFoundException(ObjectKind.TABLE, held.name()));
    Node named = intent.renames() ? held : table;
    return edit.alter(
        table,
        named.parent(),
        named.entry().name(),
        table.body(TableBody.class).withState(written));
  }

  private static Node reserve(Edit edit, TablePlan plan) {
    Node schema = edit.tree().schema(plan.name().parent());
    Node before = plan.before();
    if (before == null) {
      return edit.reserve(plan.id(), schema, plan.name().last(), plan.body());
    }
    edit.tree().byId(ObjectKind.TABLE, plan.id());
    UUID id = UUID.randomUUID();
    return edit.reserve(
        id,
        schema,
        plan.renames() ? plan.name().last() : id.toString(),
        new IntentBody(plan.id(), plan.renames(), plan.draft().state()));
  }
}
