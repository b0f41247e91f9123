package dev.tarn.core.federation;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.core.objects.Edit;
import dev.tarn.core.objects.FederatedIds;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.store.ChangeWatch;
import dev.tarn.core.store.body.NoteBody;
import java.util.Map;

/**
 * The comments and properties that a catalog's source has no place for. They are rows under the
 * catalog's registration, each named by the derived id of its object.
 */
record MetadataOverlay(Workspace workspace, Node catalog) {
  NoteBody read(ObjectKind kind, Name name) {
    return workspace
        .tree()
        .find(catalog, kind, keyOf(kind, name))
        .map(node -> node.body(NoteBody.class))
        .orElseGet(() -> blank(kind));
  }

  /** Follows a change that the source has made. */
  void write(Name name, NoteBody note) {
    ChangeWatch.changed();
    if (!note.equals(read(note.kind(), name))) {
      workspace.edit(edit -> replace(edit, keyOf(note.kind(), name), note));
    }
  }

  void erase(ObjectKind kind, Name name) {
    write(name, blank(kind));
  }

  private NoteBody replace(Edit edit, String key, NoteBody note) {
    edit.tree().find(catalog, note.kind(), key).ifPresent(old -> edit.erase(old.entry()));
    if (!note.equals(blank(note.kind()))) {
      edit.attach(catalog, key, note);
    }
    return note;
  }

  private String keyOf(ObjectKind kind, Name name) {
    return FederatedIds.of(catalog.id(), kind, name).toString();
  }

  private static NoteBody blank(ObjectKind kind) {
    return new NoteBody(kind, null, Map.of());
  }
}
