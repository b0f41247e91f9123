package dev.tarn.core;

import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.SchemaInfo;
import dev.tarn.api.Schemas;
import java.util.List;

/** What holds for schemas whatever their provider. */
final class SchemaRules implements Schemas {
  private final Router router;

  SchemaRules(Router router) {
    this.router = router;
  }

  @Override
  public SchemaInfo create(Name name, SchemaDefinition definition) {
    Names.checkShape(ObjectKind.SCHEMA, name);
    Limits.check(definition.comment(), definition.properties());
    return router.schemas(name).create(name, definition);
  }

  @Override
  public SchemaInfo load(Name name) {
    return router.schemas(name).load(name);
  }

  @Override
  public Page<SchemaInfo> list(Name parent, PageRequest page) {
    return router.schemas(parent).list(parent, page);
  }

  @Override
  public SchemaInfo alter(Name name, List<Change> changes) {
    return new Attachments(router)
        .altering(
            new ObjectRef(ObjectKind.SCHEMA, name),
            () -> router.schemas(name).alter(name, changes));
  }

  @Override
  public void drop(Name name, boolean cascade) {
    new Attachments(router)
        .dropping(
            new ObjectRef(ObjectKind.SCHEMA, name), () -> router.schemas(name).drop(name, cascade));
  }
}
