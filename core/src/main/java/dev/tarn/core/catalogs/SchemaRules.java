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
import dev.tarn.core.access.Guard;
import dev.tarn.core.access.LocationGuard;
import dev.tarn.core.access.VisibleLists;
import dev.tarn.core.definitions.Limits;
import dev.tarn.core.federation.Attachments;
import dev.tarn.core.federation.FederatedChangeLog;
import dev.tarn.core.provider.Providers;
import java.util.List;

/** What holds for schemas whatever their provider. */
public final class SchemaRules implements Schemas {
  private static final ObjectKind KIND = ObjectKind.SCHEMA;

  private final Guard guard;
  private final LocationGuard locationGuard;
  private final VisibleLists lists;
  private final Attachments attachments;
  private final FederatedChangeLog changeLog;
  private final Providers providers;

  public SchemaRules(
      Guard guard,
      LocationGuard locationGuard,
      VisibleLists lists,
      Attachments attachments,
      FederatedChangeLog changeLog,
      Providers providers) {
    this.guard = guard;
    this.locationGuard = locationGuard;
    this.lists = lists;
    this.attachments = attachments;
    this.changeLog = changeLog;
    this.providers = providers;
  }

  @Override
  public SchemaInfo create(Name name, SchemaDefinition definition) {
    guard.requireCreate(KIND, name);
    locationGuard.requireRoots(name, definition.storageRoot(), definition.properties());
    Limits.check(definition.comment(), definition.properties());
    attachments.vacate(new ObjectRef(KIND, name));
    SchemaInfo created = providers.of(name).schemas().create(name, definition);
    attachments.created(new ObjectRef(KIND, created.name()));
    return changeLog.created(KIND, created);
  }

  @Override
  public SchemaInfo load(Name name) {
    guard.requireSee(KIND, name);
    return providers.of(name).schemas().load(name);
  }

  @Override
  public Page<SchemaInfo> list(Name parent, PageRequest page) {
    return lists.objects(
        KIND, parent, page, each -> providers.of(parent).schemas().list(parent, each));
  }

  @Override
  public SchemaInfo alter(Name name, List<Change> changes) {
    guard.requireOwner(KIND, name);
    locationGuard.requireRoots(name, null, LocationGuard.setBy(changes));
    return changeLog.altering(
        KIND,
        name,
        () -> providers.of(name).schemas().load(name),
        () -> providers.of(name).schemas().alter(name, changes));
  }

  @Override
  public void drop(Name name, boolean cascade) {
    guard.requireOwner(KIND, name);
    attachments.dropping(
        new ObjectRef(KIND, name), () -> providers.of(name).schemas().drop(name, cascade));
    changeLog.record(Event.Action.DROP, KIND, name);
  }
}
