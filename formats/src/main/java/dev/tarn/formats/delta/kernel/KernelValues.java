package dev.tarn.formats.delta.kernel;

import io.delta.kernel.internal.fs.Path;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import java.net.URI;
import java.util.Collection;

/** Converts between the JDK's values and those that Kernel's public API takes and gives. */
public final class KernelValues {
  private KernelValues() {}

  public static <T> CloseableIterator<T> iterator(Collection<T> items) {
    return Utils.toCloseableIterator(items.iterator());
  }

  /** Parses a URL in Kernel's spelling, which has no escapes. */
  public static URI uri(String url) {
    return new Path(url).toUri();
  }
}
