package dev.tarn.api.spi;

import dev.tarn.api.ServerOptions;
import dev.tarn.api.Tarn;

/** Implements {@link Tarn#connect}. */
public interface RemoteConnector {
  Tarn connect(ServerOptions options);
}
