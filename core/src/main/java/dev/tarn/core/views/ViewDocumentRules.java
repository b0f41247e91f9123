package dev.tarn.core.views;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.activity.Event;
import dev.tarn.api.spi.Document;
import dev.tarn.core.definitions.Names;
import dev.tarn.core.federation.Attachments;
import dev.tarn.core.provider.Router;
import dev.tarn.core.provider.ViewDocuments;
import java.util.List;

/** What holds for requests in a view format's own terms, whatever the provider. */
public record ViewDocumentRules(Router router, String format) implements ViewDocuments {
  @Override
  public Document load(Name name) {
    router.guard().requireSee(ObjectKind.VIEW, name);
    return of(name).load(name);
  }

  @Override
  public Document create(Name name, String request) {
    router.guard().requireCreate(ObjectKind.VIEW, name);
    requireLocations(name, request);
    new Attachments(router).vacate(new ObjectRef(ObjectKind.VIEW, name));
    Document created = of(name).create(name, request);
    new Attachments(router).created(new ObjectRef(ObjectKind.VIEW, name));
    router.journal().record(Event.Action.CREATE, ObjectKind.VIEW, name);
    return created;
  }

  @Override
  public Document register(Name name, String file) {
    // The file can name any place for the files that follow it.
    router.guard().requireAdministrator("register a view's metadata file");
    new Attachments(router).vacate(new ObjectRef(ObjectKind.VIEW, name));
    Document registered = of(name).register(name, file);
    router.journal().record(Event.Action.CREATE, ObjectKind.VIEW, name);
    return registered;
  }

  @Override
  public Document commit(Name name, String request) {
    router.guard().requireChange(ObjectKind.VIEW, name);
    requireLocations(name, request);
    Document replaced = of(name).commit(name, request);
    router.journal().record(Event.Action.ALTER, ObjectKind.VIEW, name);
    return replaced;
  }

  private void requireLocations(Name view, String request) {
    if (router.guard().restricts()) {
      router
          .places()
          .requireAll(
              view, router.estate().formats().documents(format).locationsIn(request), List::of);
    }
  }

  private ViewDocuments of(Name view) {
    Names.checkShape(ObjectKind.VIEW, view);
    return router.viewDocuments(view, format);
  }
}
