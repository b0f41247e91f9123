package dev.tarn.api.spi;

import dev.tarn.api.Tarn;
import org.jspecify.annotations.Nullable;

/** Implements {@link Tarn#connect}. */
public interface RemoteConnector {
  Tarn connect(String url, @Nullable String token);
}
