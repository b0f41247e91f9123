package dev.tarn.providers.source;

import dev.tarn.api.error.InternalException;
import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/**
 * Reaches the connection pools of Iceberg's and Paimon's catalogs, which have no setting for them.
 * Left alone they are static, so a connection would outlive its catalog.
 */
public final class Internals {
  private Internals() {}

  /** Reads a private field; a null {@code holder} reads a static one. */
  public static Object get(Class<?> type, @Nullable Object holder, String name) {
    try {
      return field(type, name).get(holder);
    } catch (ReflectiveOperationException e) {
      throw unreachable(type, name, e);
    }
  }

  public static void set(Object holder, String name, Object value) {
    try {
      field(holder.getClass(), name).set(holder, value);
    } catch (ReflectiveOperationException e) {
      throw unreachable(holder.getClass(), name, e);
    }
  }

  private static Field field(Class<?> type, String name) throws NoSuchFieldException {
    Field field = type.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  private static InternalException unreachable(Class<?> type, String name, Exception cause) {
    return new InternalException(
        "This version of %s has no '%s' to use.".formatted(type.getName(), name), cause);
  }
}
