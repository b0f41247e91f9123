package dev.tarn.api.plugin;

import dev.tarn.api.error.UnsupportedException;
import java.util.ServiceLoader;

/** Finds the module that implements a part of the API. */
public final class Plugins {
  private Plugins() {}

  /**
   * The implementation that is on the class path.
   *
   * @throws UnsupportedException if there is none, naming the {@code module} that has one
   */
  public static <T> T load(Class<T> service, String module) {
    return ServiceLoader.load(service, Plugins.class.getClassLoader())
        .findFirst()
        .orElseThrow(
            () -> new UnsupportedException("Add dev.tarn:" + module + " to the class path."));
  }
}
