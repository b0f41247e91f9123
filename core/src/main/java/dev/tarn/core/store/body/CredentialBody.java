package dev.tarn.core.store.body;

import dev.tarn.api.ObjectKind;
import dev.tarn.api.storage.AssumedRole;
import dev.tarn.api.storage.Identity;
import dev.tarn.api.storage.StoreEndpoint;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A storage credential, whose keys are its secrets. */
public record CredentialBody(
    @Nullable String comment,
    Map<String, String> properties,
    StoreEndpoint endpoint,
    Identity identity,
    @Nullable AssumedRole role,
    @Nullable String kmsKey,
    Map<String, String> secrets)
    implements Body {
  @Override
  public ObjectKind kind() {
    return ObjectKind.CREDENTIAL;
  }

  @Override
  public CredentialBody withSecrets(Map<String, String> secrets) {
    return new CredentialBody(comment, properties, endpoint, identity, role, kmsKey, secrets);
  }
}
