package dev.tarn.core.federation;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.ViewChange;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.api.view.ViewInfo;
import dev.tarn.api.view.ViewVersion;
import dev.tarn.api.view.Views;
import dev.tarn.core.definitions.Alterations;
import dev.tarn.core.source.Found;
import dev.tarn.core.source.SourceViews;
import java.util.List;
import java.util.Optional;

/** A source's views. */
final class FederatedViews implements Views {
  private final SourceCall call;
  private final FederatedMembers<ViewDefinition, SourceViews> views;

  FederatedViews(SourceCall call) {
    this.call = call;
    this.views = new FederatedMembers<>(call, ObjectKind.VIEW, call.source().views());
  }

  @Override
  public ViewInfo create(Name given, ViewDefinition definition) {
    Name name = call.fold(given);
    return call.changing(
        ObjectKind.VIEW,
        name,
        () -> {
          call.requireFree(ObjectKind.VIEW, name);
          views.require().create(name, definition);
          return load(name);
        });
  }

  @Override
  public ViewInfo load(Name given) {
    Name name = call.fold(given);
    return describe(name, views.load(name));
  }

  @Override
  public List<ViewVersion> versions(Name given) {
    ViewInfo view = load(given);
    return views
        .require()
        .versions(view.name())
        .orElseGet(
            () -> List.of(new ViewVersion(view.version(), view.audit().updatedAt(), view.query())));
  }

  @Override
  public Page<ViewInfo> list(Name given, PageRequest page) {
    Name schema = call.fold(given);
    return SourceCall.described(views.names(schema, page), name -> listed(schema.child(name)));
  }

  @Override
  public Page<String> names(Name schema, PageRequest page) {
    return views.names(call.fold(schema), page);
  }

  @Override
  public ViewInfo alter(Name given, List<? extends ViewChange> changes) {
    Name name = call.fold(given);
    return call.changing(
        ObjectKind.VIEW,
        name,
        () -> {
          SourceViews all = views.existing(name);
          Name target = views.target(name, changes);
          all.alter(name, target, view -> Alterations.of(view, changes, query -> query));
          return load(target);
        });
  }

  @Override
  public void drop(Name given) {
    Name name = call.fold(given);
    views.existing(name).drop(name);
  }

  /** A view whose SQL cannot be had is left out, so that it does not hide the rest. */
  private Optional<ViewInfo> listed(Name name) {
    try {
      return views.find(name).map(found -> describe(name, found));
    } catch (StorageException | UnsupportedException | ForbiddenException e) {
      return Optional.empty();
    }
  }

  private ViewInfo describe(Name name, Found<ViewDefinition> found) {
    return new ViewInfo(
        call.idOf(ObjectKind.VIEW, name),
        name,
        found.definition(),
        found.version(),
        call.auditOf(found));
  }
}
