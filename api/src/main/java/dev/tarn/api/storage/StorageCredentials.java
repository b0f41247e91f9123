package dev.tarn.api.storage;

import dev.tarn.api.CredentialChange;
import dev.tarn.api.Members;
import dev.tarn.api.Name;

/** The storage credentials of metalakes. One that an external location uses cannot be dropped. */
public interface StorageCredentials
    extends Members<CredentialDefinition, CredentialInfo, CredentialChange> {
  /** Drops a credential even if external locations use it. Their files are then out of reach. */
  void forceDrop(Name name);
}
