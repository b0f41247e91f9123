package dev.tarn.server.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jose.util.ResourceRetriever;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import com.nimbusds.jwt.proc.JWTProcessor;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnauthenticatedException;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.core.Caller;
import dev.tarn.core.SignIns;
import dev.tarn.core.store.Evidence;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import java.io.IOException;
import java.net.URI;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks an identity provider's tokens. Its keys are fetched when first needed, every few minutes,
 * and when a token names a new one.
 */
final class OidcTokens {
  private static final int TIMEOUT_MILLIS = 5_000;
  private static final int MAX_BYTES = 1 << 20;
  private static final Duration RECHECK = Duration.ofSeconds(30);

  private final OidcSettings settings;
  private final ResourceRetriever http =
      new DefaultResourceRetriever(TIMEOUT_MILLIS, TIMEOUT_MILLIS, MAX_BYTES);
  private @Nullable JWTProcessor<SecurityContext> processor;

  OidcTokens(OidcSettings settings) {
    this.settings = settings;
  }

  SignIns.Identity identify(String token) {
    try {
      JWTClaimsSet claims = processor().process(token, null);
      String user = claims.getStringClaim(settings.userClaim());
      if (user == null || user.isBlank() || Caller.isReserved(user)) {
        throw new UnauthenticatedException(
            "The token's claim '%s' is missing, or is a name that Tarn keeps for itself."
                .formatted(settings.userClaim()));
      }
      // A key that is withdrawn must stop counting too.
      Evidence.until(
          Collections.min(
              List.of(claims.getExpirationTime().toInstant(), Instant.now().plus(RECHECK))));
      List<String> groups = groups(claims.getClaim(settings.groupsClaim()));
      return new SignIns.Identity(
          user,
          groups,
          settings.adminGroup() != null && groups.contains(settings.adminGroup()),
          claims.getExpirationTime().toInstant(),
          null);
    } catch (RateLimitReachedException e) {
      throw new UnauthenticatedException(
          "The token is signed with a key that the identity provider has not published.", e);
    } catch (KeySourceException | IOException e) {
      throw new UnavailableException(
          "Cannot get the signing keys of %s: %s".formatted(settings.issuer(), e.getMessage()), e);
    } catch (ParseException e) {
      throw new UnauthenticatedException("The token is neither Tarn's nor a well-formed JWT.", e);
    } catch (BadJOSEException | JOSEException e) {
      throw new UnauthenticatedException("The token is refused: " + e.getMessage() + ".", e);
    }
  }

  private static List<String> groups(@Nullable Object claim) {
    return (claim instanceof List<?> list ? list.stream() : Stream.ofNullable(claim))
        .filter(String.class::isInstance)
        .map(String.class::cast)
        .toList();
  }

  private synchronized JWTProcessor<SecurityContext> processor() throws IOException {
    if (processor == null) {
      URI keys = settings.keys() == null ? discoverKeys() : settings.keys();
      DefaultJWTProcessor<SecurityContext> made = new DefaultJWTProcessor<>();
      Set<JWSAlgorithm> algorithms = new HashSet<>(JWSAlgorithm.Family.RSA);
      algorithms.addAll(JWSAlgorithm.Family.EC);
      made.setJWSKeySelector(
          new JWSVerificationKeySelector<>(
              algorithms,
              JWKSourceBuilder.<SecurityContext>create(keys.toURL(), http)
                  .refreshAheadCache(false)
                  .build()));
      made.setJWSTypeVerifier(
          new DefaultJOSEObjectTypeVerifier<>(
              JOSEObjectType.JWT, new JOSEObjectType("at+jwt"), null));
      made.setJWTClaimsSetVerifier(
          new DefaultJWTClaimsVerifier<>(
              settings.audience(),
              new JWTClaimsSet.Builder().issuer(settings.issuer().toString()).build(),
              Set.of("exp")));
      processor = made;
    }
    return processor;
  }

  private URI discoverKeys() throws IOException {
    URI discovery =
        URI.create(
            settings.issuer().toString().replaceFirst("/$", "")
                + "/.well-known/openid-configuration");
    try {
      return OidcSettings.requireSafe(
          URI.create(
              Fields.of(
                      Json.parse(
                          http.retrieveResource(discovery.toURL()).getContent().getBytes(UTF_8),
                          "Its answer"),
                      "answer")
                  .text("jwks_uri")));
    } catch (InvalidArgumentException | IllegalArgumentException e) {
      throw new IOException(e.getMessage(), e);
    }
  }
}
