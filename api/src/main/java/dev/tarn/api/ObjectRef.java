package dev.tarn.api;

import static java.util.Objects.requireNonNull;

/** An object of any kind. A column's name is that of its table or view, and one more part. */
public record ObjectRef(ObjectKind kind, Name name) {
  public ObjectRef {
    requireNonNull(kind, "kind");
    requireNonNull(name, "name");
  }

  /** Such as "table main.default.orders". */
  @Override
  public String toString() {
    return kind.noun() + " " + name.display();
  }
}
