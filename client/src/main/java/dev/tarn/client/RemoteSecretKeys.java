package dev.tarn.client;

import dev.tarn.api.access.SecretKeys;
import dev.tarn.json.Json;
import dev.tarn.json.ModelJson;

/** The keys of a server's secrets. */
record RemoteSecretKeys(Transport transport) implements SecretKeys {
  @Override
  public Rotation rotate() {
    return ModelJson.read(transport.post("secret-key/rotate", Json.object()), Rotation.class);
  }

  @Override
  public Rotation finish() {
    return ModelJson.read(transport.post("secret-key/finish", Json.object()), Rotation.class);
  }
}
