package dev.tarn.client;

import dev.tarn.api.storage.AccessMode;
import dev.tarn.api.storage.DataRef;
import dev.tarn.api.storage.Lease;
import dev.tarn.api.storage.Leases;
import dev.tarn.api.storage.StoreRequest;
import dev.tarn.json.ModelJson;
import java.util.Map;

/** Leases and signatures from a server. */
record RemoteLeases(Transport transport, boolean confined) implements Leases {
  @Override
  public Lease lease(DataRef data, AccessMode mode) {
    return ModelJson.read(
        transport.post("leases", ModelJson.write(Map.of("data", data, "mode", mode))), Lease.class);
  }

  @Override
  public StoreRequest sign(DataRef data, StoreRequest request) {
    return ModelJson.read(
        transport.post("signatures", ModelJson.write(Map.of("data", data, "request", request))),
        StoreRequest.class);
  }
}
