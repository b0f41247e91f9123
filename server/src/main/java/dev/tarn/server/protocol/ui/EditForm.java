package dev.tarn.server.protocol.ui;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.CatalogInfo;
import dev.tarn.api.Change;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.SchemaInfo;
import dev.tarn.api.Tarn;
import dev.tarn.api.ViewChange;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.ViewInfo;
import dev.tarn.core.source.ProviderInfo;
import dev.tarn.server.http.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Changes an object's name, comment and properties, and a view's query. */
final class EditForm {
  private EditForm() {}

  static boolean edits(ObjectKind kind) {
    return Set.of(ObjectKind.CATALOG, ObjectKind.SCHEMA, ObjectKind.TABLE, ObjectKind.VIEW)
        .contains(kind);
  }

  static Reply serve(Visit visit, boolean posted) {
    ObjectRef object = visit.object();
    if (!edits(object.kind())) {
      throw new UnsupportedException("Edit a " + object.kind().noun() + " with the command line.");
    }
    ObjectInfo info = Kinds.load(visit.tarn(), object);
    ProviderInfo provider =
        info instanceof CatalogInfo catalog
            ? CatalogForm.provider(visit.tarn(), catalog.provider())
            : null;
    Form form =
        new Form(Link.address(object) + "/edit")
            .cancelTo(object)
            .add(Field.objectName(object.name().last()))
            .button("Save");
    if (info instanceof ViewInfo view) {
      ViewForm.addQuery(form, view.query());
    }
    form.add(Field.comment(info.comment()));
    if (provider == null) {
      form.add(Field.properties("Properties", info.properties()));
    } else {
      CatalogForm.addProperties(
          form, provider, info.properties(), " Leave it empty to keep the one that is stored.");
    }
    return visit.form(
        posted,
        Screen.at(object, "Edit " + object.name().last(), List.of(form)),
        form,
        () -> {
          List<Change> changes =
              new ArrayList<>(
                  PropertyText.changes(
                      PropertyText.read(PropertyText.write(info.properties())),
                      provider == null
                          ? form.properties()
                          : CatalogForm.properties(form, provider)));
          if (!form.text("comment").equals(requireNonNullElse(info.comment(), "").strip())) {
            changes.add(Change.updateComment(form.optional("comment")));
          }
          if (!form.text("name").equals(object.name().last().strip())) {
            changes.add(Change.rename(form.newName()));
          }
          return Html.redirect(
              Link.address(
                  new ObjectRef(object.kind(), alter(visit.tarn(), info, form, changes).name())));
        });
  }

  private static ObjectInfo alter(Tarn tarn, ObjectInfo info, Form form, List<Change> changes) {
    if (info instanceof ViewInfo view) {
      List<ViewChange> all = new ArrayList<>(changes);
      Query query = ViewForm.edited(form, view.query());
      if (!query.equals(view.query())) {
        all.add(0, new ViewChange.ReplaceView(query, view.comment()));
      }
      return all.isEmpty() ? info : tarn.views().alter(info.name(), all);
    }
    if (changes.isEmpty()) {
      return info;
    }
    if (info instanceof CatalogInfo) {
      return tarn.catalogs().alter(info.name(), changes);
    }
    return info instanceof SchemaInfo
        ? tarn.schemas().alter(info.name(), changes)
        : tarn.tables().alter(info.name(), changes);
  }
}
