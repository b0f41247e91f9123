package dev.tarn.core.catalogs;

import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.SchemaInfo;
import dev.tarn.api.Schemas;
import dev.tarn.api.activity.Event;
import dev.tarn.core.access.LocationGuard;
import dev.tarn.core.definitions.Limits;
import dev.tarn.core.federation.Attachments;
import dev.tarn.core.provider.Router;
import java.util.List;

/** What holds for schemas whatever their provider. */
public final class SchemaRules implements Schemas {
  private static final ObjectKind KIND = ObjectKind.SCHEMA;

  private final Router router;
  private final Attachments attachments;

  public SchemaRules(Router router) {
    this.router = router;
    this.attachments = new Attachments(router);
  }

  @Override
  public SchemaInfo create(Name name, SchemaDefinition definition) {
    router.guard().requireCreate(KIND, name);
    router.places().requireRoots(name, definition.storageRoot(), definition.properties());
    Limits.check(definition.comment(), definition.properties());
    attachments.vacate(new ObjectRef(KIND, name));
    SchemaInfo created = router.schemas(name).create(name, definition);
    attachments.created(new ObjectRef(KIND, created.name()));
    return router.journal().created(KIND, created);
  }

  @Override
  public SchemaInfo load(Name name) {
    router.guard().requireSee(KIND, name);
    return router.schemas(name).load(name);
  }

  @Override
  public Page<SchemaInfo> list(Name parent, PageRequest page) {
    return router
        .lists()
        .objects(KIND, parent, page, each -> router.schemas(parent).list(parent, each));
  }

  @Override
  public SchemaInfo alter(Name name, List<Change> changes) {
    router.guard().requireOwner(KIND, name);
    router.places().requireRoots(name, null, LocationGuard.setBy(changes));
    return router
        .journal()
        .altering(
            KIND,
            name,
            () -> router.schemas(name).load(name),
            () -> router.schemas(name).alter(name, changes));
  }

  @Override
  public void drop(Name name, boolean cascade) {
    router.guard().requireOwner(KIND, name);
    attachments.dropping(new ObjectRef(KIND, name), () -> router.schemas(name).drop(name, cascade));
    router.journal().record(Event.Action.DROP, KIND, name);
  }
}
