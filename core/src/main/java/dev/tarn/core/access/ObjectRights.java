package dev.tarn.core.access;

import dev.tarn.api.ObjectKind;
import dev.tarn.core.objects.AttachmentPoint;

/** An object, and the caller's rights on it. */
public record ObjectRights(AttachmentPoint point, Rights rights) {
  /** Whether what lies under the object is a source's. */
  boolean isFederated() {
    return point.anchor().isFederatedCatalog();
  }

  public boolean visible() {
    return point.kind() == ObjectKind.METALAKE
        ? !rights.isStranger()
        : rights.sees(point.kind()) || rights.principals().contains(point.anchor().id());
  }
}
