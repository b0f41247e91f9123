package dev.tarn.api.spi;

import dev.tarn.api.ServerOptions;
import dev.tarn.api.Tarn;
import dev.tarn.api.storage.Leases;

/** Implements {@link Tarn#connect}. */
public interface RemoteConnector {
  Tarn connect(ServerOptions options);

  /** The same for a server's worker, whose leases are {@linkplain Leases#confined confined}. */
  Tarn connectConfined(ServerOptions options);
}
