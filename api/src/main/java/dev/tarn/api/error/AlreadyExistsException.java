package dev.tarn.api.error;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import org.jspecify.annotations.Nullable;

/** The name is taken, by an object of the given kind. */
public final class AlreadyExistsException extends TarnException {
  private static final long serialVersionUID = 1;

  private final transient @Nullable Name name;

  public AlreadyExistsException(ObjectKind kind, Name name) {
    this(kind, name, "%s %s already exists.".formatted(kind.title(), name.display()));
  }

  public AlreadyExistsException(ObjectKind kind, @Nullable Name name, String message) {
    super(Reason.ALREADY_EXISTS, kind, message, null);
    this.name = name;
  }

  @Override
  public @Nullable Name name() {
    return name;
  }
}
