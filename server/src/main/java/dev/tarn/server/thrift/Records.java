package dev.tarn.server.thrift;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes records apart and puts them together, by the order of their components. */
public final class Records {
  private static final ClassValue<Shape> SHAPES =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          return shapeOf(type);
        }
      };

  private record Shape(Constructor<?> constructor, List<Method> accessors) {}

  private Records() {}

  public static <T> T create(Class<T> type, @Nullable Object[] values) {
    try {
      return type.cast(SHAPES.get(type).constructor().newInstance(values));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  public static @Nullable Object[] values(Object record) {
    List<Method> accessors = SHAPES.get(record.getClass()).accessors();
    @Nullable Object[] values = new Object[accessors.size()];
    try {
      for (int i = 0; i < values.length; i++) {
        values[i] = accessors.get(i).invoke(record);
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
    return values;
  }

  private static Shape shapeOf(Class<?> type) {
    RecordComponent[] components = type.getRecordComponents();
    try {
      Constructor<?> constructor =
          type.getDeclaredConstructor(
              Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
      constructor.setAccessible(true);
      List<Method> accessors = Stream.of(components).map(RecordComponent::getAccessor).toList();
      accessors.forEach(accessor -> accessor.setAccessible(true));
      return new Shape(constructor, accessors);
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(e);
    }
  }
}
