package dev.tarn.core.migration;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.spi.Document;
import dev.tarn.api.storage.AccessMode;
import dev.tarn.core.access.Guard;
import dev.tarn.core.definitions.Names;
import dev.tarn.core.files.FileOwnership;
import dev.tarn.core.files.TakeoverMarks;
import dev.tarn.core.format.DocumentFormat;
import dev.tarn.core.format.StagingFormat;
import dev.tarn.core.format.TableFormat;
import dev.tarn.core.objects.Edit;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Tree;
import dev.tarn.core.provider.TableDocuments;
import dev.tarn.core.storage.CatalogStorage;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.body.TableBody;
import dev.tarn.core.store.body.UnregisteredBody;
import dev.tarn.storage.Location;
import java.util.EnumSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes a table out of the catalog for good, and leaves its files to whoever registers it next. */
record Unregistration(Guard guard, Destination destination) {

  /** What is left of a table: its folder, and its metadata if only the catalog knew the file. */
  record Left(Location folder, @Nullable Document document) {}

  /** The lock on its name lets no commit in between the answer and the removal. */
  Left run(Name name, @Nullable String format) {
    Names.checkShape(ObjectKind.TABLE, name);
    guard.requireOwner(ObjectKind.TABLE, name);
    guard.requireFiles(ObjectKind.TABLE, name, AccessMode.READ_WRITE);
    Tree tree = destination.workspace().tree();
    if (tree.isFederated(name)) {
      throw new UnsupportedException(
          "Table %s is in a federated catalog. Unregister it at its source."
              .formatted(name.display()));
    }
    return destination
        .locks()
        .holding(
            List.of(tree.slotOf(ObjectKind.TABLE, name)),
            () -> {
              Node table = tree.member(ObjectKind.TABLE, name);
              TableBody body = table.body(TableBody.class);
              if (format != null && !format.equals(body.variant())) {
                throw TableDocuments.readOnly(name, body.variant());
              }
              Left left = leftOf(table, body);
              destination
                  .workspace()
                  .edit(
                      edit -> {
                        edit.receipt(
                            table.id(), left.document() == null ? null : left.document().file());
                        return remove(edit, edit.tree().unchanged(table));
                      });
              destination.mirrorFolders().delete(table.entry());
              return left;
            });
  }

  private Left leftOf(Node table, TableBody body) {
    FileOwnership ownership = destination.ownership();
    TableFormat format = destination.formats().table(body.variant());
    if (!body.heldBySource()) {
      if (format instanceof StagingFormat staging && staging.stagedId(body.state()).isPresent()) {
        throw new UnsupportedException(
            table.title()
                + " is catalog-managed, so no engine opens it without Tarn. Copy it to an external table instead.");
      }
      ownership.requireNotBorrowed(body);
    }
    Left left =
        new Left(
            body.location(),
            format.files(body.state()).isEmpty()
                ? null
                : DocumentFormat.of(format).document(body.state()));
    CatalogStorage storage = destination.folders().storage();
    if (ownership.isMarkedOnTakeover(body) && storage.reaches(body.location())) {
      ownership.requireNotTakenOver(body);
      // Another Tarn would take this store's mark for a claim.
      Location mark = body.location().resolve(TakeoverMarks.NAME);
      if (storage.exists(mark)) {
        storage.delete(mark);
      }
    }
    return left;
  }

  private static Entry remove(Edit edit, Node table) {
    Entry erased = erase(edit, edit.drop(table).entry());
    if (erased.body().managed()) {
      edit.attach(table.id(), null, table.id().toString(), new UnregisteredBody());
    }
    return erased;
  }

  private static Entry erase(Edit edit, Entry entry) {
    edit.store()
        .children(
            entry.id(),
            EnumSet.allOf(ObjectKind.class),
            EnumSet.allOf(Entry.State.class),
            Integer.MAX_VALUE)
        .forEach(child -> erase(edit, child));
    return edit.erase(entry);
  }
}
