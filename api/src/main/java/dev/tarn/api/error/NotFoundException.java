package dev.tarn.api.error;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import org.jspecify.annotations.Nullable;

/** The object, or one above it, does not exist. The kind and name are the first missing level's. */
public final class NotFoundException extends TarnException {
  private static final long serialVersionUID = 1;

  private final transient @Nullable Name name;

  public NotFoundException(ObjectKind kind, Name name) {
    this(kind, name, "%s %s does not exist.".formatted(kind.title(), name.display()));
  }

  public NotFoundException(ObjectKind kind, @Nullable Name name, String message) {
    super(Reason.NOT_FOUND, kind, message, null);
    this.name = name;
  }

  @Override
  public @Nullable Name name() {
    return name;
  }
}
