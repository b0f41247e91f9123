package dev.tarn.server.protocol.ui;

import dev.tarn.api.CatalogInfo;
import dev.tarn.api.Change;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.SchemaInfo;
import dev.tarn.api.Tarn;
import dev.tarn.api.ViewChange;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.view.ViewInfo;
import dev.tarn.core.source.ProviderInfo;
import dev.tarn.server.http.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Changes an object's name, comment and properties, and a view's query. Only what the person
 * changed is applied.
 */
final class EditForm {
  private EditForm() {}

  static boolean edits(ObjectKind kind) {
    return Set.of(ObjectKind.CATALOG, ObjectKind.SCHEMA, ObjectKind.TABLE, ObjectKind.VIEW)
        .contains(kind);
  }

  static Reply serve(UiRequest request, boolean posted) {
    ObjectRef object = request.object();
    if (!edits(object.kind())) {
      throw new UnsupportedException("Edit a " + object.kind().noun() + " with the command line.");
    }
    try {
      return serve(request, posted, object, Kinds.load(request.tarn(), object));
    } catch (NotFoundException e) {
      if (!posted) {
        throw e;
      }
      return gone(request, e);
    }
  }

  /** There is nothing to save to, but the person gets back what they typed. */
  private static Reply gone(UiRequest request, NotFoundException failure) {
    Form form = new Form("");
    form.fill(request.call().form());
    Baseline.of(form)
        .orElseThrow(() -> failure)
        .changedIn(form)
        .forEach(name -> form.add(Field.of(Field.Control.LINES, name, name)));
    form.reject(
        Form.WHOLE,
        failure.getMessage()
            + " It was dropped or renamed since you opened the form, so nothing was saved.");
    return request.show(Html.status(failure), Screen.of("Not saved", form));
  }

  private static Reply serve(UiRequest request, boolean posted, ObjectRef object, ObjectInfo info) {
    ProviderInfo provider =
        info instanceof CatalogInfo catalog
            ? CatalogForm.provider(request.tarn(), catalog.provider())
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
    Baseline now = Baseline.addTo(form, info.id());
    return request.form(
        posted,
        Screen.at(object, "Edit " + object.name().last(), List.of(form)),
        form,
        () -> {
          Baseline.of(form).ifPresent(opened -> opened.rebase(form, now));
          List<String> changed = now.changedIn(form);
          List<Change> changes =
              new ArrayList<>(
                  PropertyText.changes(
                      PropertyText.read(now.texts().getOrDefault("properties", "")),
                      form.properties()));
          if (provider != null) {
            changes.addAll(CatalogForm.changes(form, provider, changed));
          }
          if (changed.contains("comment")) {
            changes.add(Change.updateComment(form.optional("comment")));
          }
          if (changed.contains("name")) {
            changes.add(Change.rename(form.newName()));
          }
          return Html.redirect(
              Link.address(
                  new ObjectRef(object.kind(), alter(request.tarn(), info, form, changes).name())));
        });
  }

  private static ObjectInfo alter(Tarn tarn, ObjectInfo info, Form form, List<Change> changes) {
    if (info instanceof ViewInfo view) {
      List<ViewChange> all = new ArrayList<>(changes);
      all.addAll(0, ViewChange.towards(view, ViewForm.edited(form, view.query())));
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
