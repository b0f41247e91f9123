package dev.tarn.server.auth;

import dev.tarn.api.error.InvalidArgumentException;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * The identity provider whose tokens are accepted.
 *
 * @param keys where its signing keys are; null to ask the issuer
 * @param adminGroup the group whose members are administrators, if any
 */
public record OidcSettings(
    URI issuer,
    String audience,
    @Nullable URI keys,
    String userClaim,
    String groupsClaim,
    @Nullable String adminGroup) {
  public OidcSettings {
    requireSafe(issuer);
    if (keys != null) {
      requireSafe(keys);
    }
  }

  /** Whoever can change the keys on their way here can be anyone. */
  static URI requireSafe(URI url) {
    boolean local =
        "http".equals(url.getScheme())
            && url.getHost() != null
            && url.getHost().matches("localhost|127(\\.\\d+){3}|\\[::1]");
    if (!local && !("https".equals(url.getScheme()) && url.getHost() != null)) {
      throw new InvalidArgumentException(
          "The identity provider's address must start with https://, and %s does not."
              .formatted(url));
    }
    return url;
  }
}
