package dev.tarn.client;

import dev.tarn.api.CredentialChange;
import dev.tarn.api.Name;
import dev.tarn.api.storage.CredentialDefinition;
import dev.tarn.api.storage.CredentialInfo;
import dev.tarn.api.storage.StorageCredentials;
import java.util.Map;

/** Storage credentials, on a server. */
final class RemoteCredentials
    extends RemoteMembers<CredentialDefinition, CredentialInfo, CredentialChange>
    implements StorageCredentials {
  RemoteCredentials(Transport transport) {
    super(transport, "credentials", CredentialInfo.class);
  }

  @Override
  public void forceDrop(Name name) {
    resource.run(name, "force-drop", Map.of());
  }
}
