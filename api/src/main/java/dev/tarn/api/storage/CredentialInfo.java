package dev.tarn.api.storage;

import dev.tarn.api.Audit;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.PropertyMaps;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A storage credential, without its keys. Its id is the external id with which the role is assumed.
 */
public record CredentialInfo(
    UUID id,
    Name name,
    @Nullable String comment,
    Map<String, String> properties,
    StoreEndpoint endpoint,
    Identity identity,
    @Nullable AssumedRole role,
    @Nullable String kmsKey,
    Audit audit)
    implements ObjectInfo {
  public CredentialInfo {
    properties = PropertyMaps.copyOf(properties);
  }
}
