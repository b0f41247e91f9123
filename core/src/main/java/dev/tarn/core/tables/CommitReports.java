package dev.tarn.core.tables;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.activity.Event;
import dev.tarn.api.storage.AccessMode;
import dev.tarn.core.access.Guard;
import dev.tarn.core.federation.FederatedChangeLog;
import dev.tarn.core.objects.FederatedIds;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Workspace;
import java.util.UUID;

/**
 * Logs the commits that writers make straight to a table's files. An entry holds only who the
 * caller is, and none of the caller's own words.
 */
public record CommitReports(
    Workspace workspace, Guard guard, FederatedChangeLog changeLog, TableRules tables) {
  public void record(Name name, UUID id) {
    if (FederatedIds.isDerived(id)) {
      guard.requireFiles(ObjectKind.TABLE, name, AccessMode.READ_WRITE);
      changeLog.record(Event.Action.COMMIT, ObjectKind.TABLE, tables.load(name).name());
      return;
    }
    Node table = workspace.tree().byId(ObjectKind.TABLE, id);
    guard.requireFiles(
        ObjectKind.TABLE,
        guard.seenById(ObjectKind.TABLE, table.asTable()).name(),
        AccessMode.READ_WRITE);
    workspace.edit(edit -> edit.committed(edit.tree().byId(ObjectKind.TABLE, id)));
  }
}
