package dev.tarn.core;

import dev.tarn.api.Members;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import java.util.List;

/** What holds for a kind of object whatever its provider, to which each operation is handed. */
abstract class MemberRules<D, I extends ObjectInfo, C> implements Members<D, I, C> {
  final Router router;
  private final ObjectKind kind;

  MemberRules(Router router, ObjectKind kind) {
    this.router = router;
    this.kind = kind;
  }

  /** The operations of the catalog that a name lies in. */
  abstract Members<D, I, C> provided(Name within);

  abstract void check(D definition);

  @Override
  public I create(Name name, D definition) {
    check(definition);
    return provided(shaped(name)).create(name, definition);
  }

  @Override
  public I load(Name name) {
    return provided(shaped(name)).load(name);
  }

  @Override
  public Page<I> list(Name schema, PageRequest page) {
    return provided(schema).list(schema, page);
  }

  @Override
  public Page<String> names(Name schema, PageRequest page) {
    return provided(schema).names(schema, page);
  }

  @Override
  public I alter(Name name, List<? extends C> changes) {
    return new Attachments(router)
        .altering(new ObjectRef(kind, shaped(name)), () -> provided(name).alter(name, changes));
  }

  @Override
  public void drop(Name name) {
    dropping(name, () -> provided(name).drop(name));
  }

  final void dropping(Name name, Runnable drop) {
    new Attachments(router).dropping(new ObjectRef(kind, shaped(name)), drop);
  }

  final Name shaped(Name name) {
    Names.checkShape(kind, name);
    return name;
  }
}
