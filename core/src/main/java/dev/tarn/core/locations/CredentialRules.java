package dev.tarn.core.locations;

import dev.tarn.api.CredentialChange;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotEmptyException;
import dev.tarn.api.storage.AccessKeys;
import dev.tarn.api.storage.AssumedRole;
import dev.tarn.api.storage.CredentialDefinition;
import dev.tarn.api.storage.CredentialInfo;
import dev.tarn.api.storage.Identity;
import dev.tarn.api.storage.StorageCredentials;
import dev.tarn.api.storage.StoreEndpoint;
import dev.tarn.core.definitions.Description;
import dev.tarn.core.files.ExternalLocationLookup;
import dev.tarn.core.members.StoredMemberRules;
import dev.tarn.core.objects.Node;
import dev.tarn.core.store.body.Body;
import dev.tarn.core.store.body.CredentialBody;
import dev.tarn.storage.Account;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The operations on storage credentials. None of them calls the store that a credential names. */
public final class CredentialRules
    extends StoredMemberRules<CredentialDefinition, CredentialInfo, CredentialChange>
    implements StorageCredentials {
  private static final Pattern REGION = Pattern.compile("[A-Za-z0-9][A-Za-z0-9-]{0,62}");
  private static final Pattern ARN = Pattern.compile("arn:\\p{Graph}{16,2044}");
  private static final Pattern KEY = Pattern.compile("\\p{Graph}{1,1024}");
  private static final Pattern KMS_KEY = Pattern.compile("[\\w:/.-]{1,256}");
  private static final int MIN_LIFETIME = 900;
  private static final int MAX_LIFETIME = 43_200;

  public CredentialRules(Parts parts) {
    super(parts, ObjectKind.CREDENTIAL);
  }

  @Override
  public void drop(Name name) {
    guard.requireOwner(kind, name);
    edit(
        name,
        (edit, node) -> {
          for (Node location : new ExternalLocationLookup(edit.store()).using(node)) {
            throw new NotEmptyException(
                ObjectKind.CREDENTIAL,
                "%s is used by %s. Give that another credential, or drop this one with force."
                    .formatted(
                        node.title(),
                        guard.restricts()
                            ? "an external location"
                            : "the external location '" + location.entry().name() + "'"));
          }
          return edit.drop(node);
        });
  }

  @Override
  public void forceDrop(Name name) {
    super.drop(name);
  }

  @Override
  protected Body plan(UUID id, Node metalake, String name, CredentialDefinition definition) {
    if (definition.keys() != null && definition.serverIdentity()) {
      throw new InvalidArgumentException(
          "The credential %s can have keys or use the server's identity, but not both."
              .formatted(name));
    }
    return apply(
        new CredentialBody(
            definition.comment(),
            Map.of(),
            StoreEndpoint.DEFAULT,
            Identity.NONE,
            null,
            null,
            Map.of()),
        new Description(name, definition.comment(), Map.of()),
        List.of(
            new CredentialChange.SetEndpoint(definition.endpoint()),
            new CredentialChange.SetRole(definition.role()),
            new CredentialChange.SetKmsKey(definition.kmsKey()),
            definition.serverIdentity()
                ? new CredentialChange.UseServerIdentity()
                : new CredentialChange.SetKeys(definition.keys())));
  }

  @Override
  protected Body change(
      Node node, Description described, List<? extends CredentialChange> changes) {
    return apply(node.body(CredentialBody.class), described, changes);
  }

  @Override
  protected CredentialInfo describe(Node node) {
    CredentialBody body = node.body(CredentialBody.class);
    return new CredentialInfo(
        node.id(),
        node.name(),
        body.comment(),
        body.properties(),
        body.endpoint(),
        body.identity(),
        body.role(),
        body.kmsKey(),
        node.entry().audit());
  }

  private Body apply(
      CredentialBody before, Description described, List<? extends CredentialChange> changes) {
    StoreEndpoint endpoint = before.endpoint();
    Identity identity = before.identity();
    AssumedRole role = before.role();
    String kmsKey = before.kmsKey();
    Map<String, String> secrets = before.secrets();
    for (CredentialChange change : changes) {
      if (change instanceof CredentialChange.SetEndpoint set) {
        endpoint = checked(set.endpoint());
      } else if (change instanceof CredentialChange.SetRole set) {
        role = set.role() == null ? null : checked(set.role());
      } else if (change instanceof CredentialChange.SetKmsKey set) {
        kmsKey = set.key();
      } else if (change instanceof CredentialChange.SetKeys set) {
        identity = set.keys() == null ? Identity.NONE : Identity.KEYS;
        secrets = set.keys() == null ? Map.of() : secrets(set.keys());
      } else if (change instanceof CredentialChange.UseServerIdentity) {
        identity = Identity.SERVER;
        secrets = Map.of();
      }
    }
    if (kmsKey != null) {
      checkKmsKey(kmsKey, endpoint);
    }
    boolean redirected =
        !endpoint.equals(before.endpoint())
            || !Objects.equals(role, before.role())
            || identity != before.identity();
    if (redirected
        && (identity == Identity.SERVER
            || endpoint.url() != null
            || (role != null && role.stsUrl() != null))) {
      guard.requireAdministrator(
          "have the server call another endpoint than Amazon's, or use its own identity");
    }
    return new CredentialBody(
        described.comment(), described.properties(), endpoint, identity, role, kmsKey, secrets);
  }

  private static Map<String, String> secrets(AccessKeys keys) {
    if (keys.sessionToken() != null) {
      throw new InvalidArgumentException(
          "A credential's keys must be long-lived ones, with no session token.");
    }
    if (!KEY.matcher(keys.accessKeyId()).matches()
        || !KEY.matcher(keys.secretAccessKey()).matches()) {
      throw new InvalidArgumentException(
          "An access key's id and its secret each have 1 to 1,024 ASCII characters, and no spaces.");
    }
    return Map.of(
        ExternalLocationLookup.ACCESS_KEY,
        keys.accessKeyId(),
        ExternalLocationLookup.SECRET_KEY,
        keys.secretAccessKey());
  }

  private static StoreEndpoint checked(StoreEndpoint endpoint) {
    if (!REGION.matcher(endpoint.region()).matches()) {
      throw new InvalidArgumentException(
          "'%s' is not the name of a region, such as eu-west-1.".formatted(endpoint.region()));
    }
    return new StoreEndpoint(
        origin("endpoint", endpoint.url()), endpoint.region(), endpoint.pathStyle());
  }

  private static AssumedRole checked(AssumedRole role) {
    if (!ARN.matcher(role.arn()).matches()) {
      throw new InvalidArgumentException(
          "'%s' is not the ARN of a role, such as arn:aws:iam::123456789012:role/lake."
              .formatted(role.arn()));
    }
    if (role.lifetimeSeconds() < MIN_LIFETIME || role.lifetimeSeconds() > MAX_LIFETIME) {
      throw new InvalidArgumentException(
          "The lifetime of a role's keys is from %s to %s seconds, not %s."
              .formatted(MIN_LIFETIME, MAX_LIFETIME, role.lifetimeSeconds()));
    }
    return new AssumedRole(
        role.arn(), origin("STS endpoint", role.stsUrl()), role.lifetimeSeconds());
  }

  /** A policy can name a key of Amazon's only by its ARN. Other stores have names of their own. */
  private static void checkKmsKey(String key, StoreEndpoint endpoint) {
    if (!KMS_KEY.matcher(key).matches() || (endpoint.url() == null && !Account.isKeyArn(key))) {
      throw new InvalidArgumentException(
          "'%s' is not a KMS key. Give its ARN, such as arn:aws:kms:eu-west-1:123456789012:key/ID, or on a store other than Amazon's its name."
              .formatted(key));
    }
  }

  /** The error leaves the URL out, since its fault may be a password. */
  private static @Nullable String origin(String what, @Nullable String url) {
    if (url == null) {
      return null;
    }
    String origin = url.replaceFirst("/$", "");
    try {
      URI uri = new URI(origin);
      if (origin.matches("https?://[^/@?#]{1,260}")
          && uri.getHost() != null
          && uri.getPort() <= 0xFFFF) {
        return origin;
      }
    } catch (URISyntaxException e) {
      // Refused below, as any other.
    }
    throw new InvalidArgumentException(
        "A credential's %s is http:// or https://, a host and perhaps a port, as in https://s3.example.com:9000."
            .formatted(what));
  }
}
