package dev.tarn.json;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A record class's components, found once by reflection. */
final class RecordShape {
  static final String TAG = "@type";

  private static final ClassValue<RecordShape> SHAPES =
      new ClassValue<>() {
        @Override
        protected RecordShape computeValue(Class<?> type) {
          return new RecordShape(type);
        }
      };

  private final List<Component> components = new ArrayList<>();
  private final Constructor<?> constructor;
  private final boolean tagged;

  /** One component of the record. */
  record Component(
      String name,
      Class<?> type,
      java.lang.reflect.Type genericType,
      boolean nullable,
      Method accessor) {
    @Nullable Object of(Object record) {
      try {
        return accessor.invoke(record);
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  private RecordShape(Class<?> type) {
    for (RecordComponent component : type.getRecordComponents()) {
      Method accessor = component.getAccessor();
      accessor.setAccessible(true);
      boolean nullable = component.getAnnotatedType().isAnnotationPresent(Nullable.class);
      components.add(
          new Component(
              component.getName(),
              component.getType(),
              component.getGenericType(),
              nullable,
              accessor));
    }
    try {
      constructor =
          type.getDeclaredConstructor(
              components.stream().map(Component::type).toArray(Class<?>[]::new));
      constructor.setAccessible(true);
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(e);
    }
    tagged = Arrays.stream(type.getInterfaces()).anyMatch(Class::isSealed);
  }

  static RecordShape of(Class<?> type) {
    return SHAPES.get(type);
  }

  List<Component> components() {
    return components;
  }

  /** Whether the record is a member of a sealed interface. */
  boolean tagged() {
    return tagged;
  }

  Object create(@Nullable Object[] values) {
    try {
      return constructor.newInstance(values);
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof RuntimeException refusal
          ? refusal
          : new IllegalStateException(e);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** What {@link #TAG} holds for a member of a sealed interface. */
  static String tag(Class<?> member) {
    String name = member.getSimpleName();
    return name.endsWith("Body") ? name.substring(0, name.length() - "Body".length()) : name;
  }
}
