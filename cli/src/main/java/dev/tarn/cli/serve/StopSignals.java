package dev.tarn.cli.serve;

import dev.tarn.api.error.InternalException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

/**
 * Turns SIGTERM and SIGINT into a request to stop, so that the program ends by its ordinary path.
 *
 * <p>A shutdown hook would race with the hooks of libraries that the server still needs, and could
 * exit with 0 only by halting. The JDK exports {@code sun.misc.Signal} for this purpose, but naming
 * it in source draws a warning that cannot be suppressed, hence the reflection.
 */
final class StopSignals implements AutoCloseable {
  private final CountDownLatch stop = new CountDownLatch(1);
  private final Map<String, Object> replaced = new HashMap<>();

  StopSignals() {
    try {
      MethodHandle countDown =
          MethodHandles.publicLookup().bind(stop, "countDown", MethodType.methodType(void.class));
      Object handler =
          MethodHandleProxies.asInterfaceInstance(
              handlerType(), MethodHandles.dropArguments(countDown, 0, Object.class));
      for (String signal : List.of("TERM", "INT")) {
        replaced.put(signal, handle(signal, handler));
      }
    } catch (ReflectiveOperationException e) {
      throw cannotHandle(e);
    }
  }

  /**
   * Waits for a signal, or for this thread to be interrupted. From then on signals have their usual
   * effect, so a second one ends a shutdown that hangs.
   */
  void await() {
    try {
      stop.await();
    } catch (InterruptedException e) {
      // The interrupt has been obeyed. Left set, it would cut short the closing that follows.
    }
    close();
  }

  @Override
  public void close() {
    try {
      for (Map.Entry<String, Object> previous : replaced.entrySet()) {
        handle(previous.getKey(), previous.getValue());
      }
      replaced.clear();
    } catch (ReflectiveOperationException e) {
      throw cannotHandle(e);
    }
  }

  /** Installs a handler, and returns the one before. */
  private static Object handle(String name, Object handler) throws ReflectiveOperationException {
    Class<?> signal = Class.forName("sun.misc.Signal");
    return signal
        .getMethod("handle", signal, handlerType())
        .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
  }

  private static Class<?> handlerType() throws ClassNotFoundException {
    return Class.forName("sun.misc.SignalHandler");
  }

  private static InternalException cannotHandle(ReflectiveOperationException cause) {
    return new InternalException(
        "Java cannot handle signals. It needs the module jdk.unsupported, and no -Xrs.", cause);
  }
}
