package dev.tarn.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.CredentialChange;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.storage.AccessKeys;
import dev.tarn.api.storage.AssumedRole;
import dev.tarn.api.storage.CredentialDefinition;
import dev.tarn.api.storage.CredentialInfo;
import dev.tarn.api.storage.Identity;
import dev.tarn.api.storage.StoreEndpoint;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.UsageException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a storage credential says of its store. A flag that is left out changes nothing. */
final class StoreFlags {
  @Option(
      names = "--endpoint",
      paramLabel = "URL",
      description = "Where a store other than Amazon's answers. An empty text removes it.")
  private @Nullable String url;

  @Option(names = "--region", paramLabel = "NAME", description = "Default: us-east-1.")
  private @Nullable String region;

  @Option(
      names = "--path_style",
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "true|false",
      description = "Put the bucket in a URL's path. Default: true with --endpoint.")
  private @Nullable Boolean pathStyle;

  @Option(
      names = "--access_key_id",
      paramLabel = "ID",
      description = "Of long-lived keys, which are never shown or handed out.")
  private @Nullable String keyId;

  @Option(
      names = "--secret_access_key",
      paramLabel = "SECRET",
      description = "Their secret, or - to read it from standard input.")
  private @Nullable String secret;

  @Option(
      names = "--server_identity",
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "true|false",
      description = "In place of keys, use the AWS identity of the server's own process.")
  private @Nullable Boolean serverIdentity;

  @Option(
      names = "--aws_iam_role_arn",
      paramLabel = "ARN",
      description = "The role to assume for short-lived keys. An empty text removes it.")
  private @Nullable String arn;

  @Option(
      names = "--sts_endpoint",
      paramLabel = "URL",
      description = "Where the role is assumed. Default: the endpoint.")
  private @Nullable String stsUrl;

  @Option(
      names = "--lifetime",
      paramLabel = "SECONDS",
      description = "How long short-lived keys last, from 900 to 43200. Default: 3600.")
  private @Nullable Integer lifetime;

  @Option(
      names = "--kms_key",
      paramLabel = "ARN",
      description = "The KMS key that new objects are encrypted under. An empty text removes it.")
  private @Nullable String kmsKey;

  CredentialDefinition definition(@Nullable String comment, Console console) {
    AccessKeys keys = keys(console);
    AssumedRole role = role(null);
    boolean ofServer = Boolean.TRUE.equals(serverIdentity);
    if (keys == null && role == null && !ofServer) {
      throw new UsageException(
          "Give --access_key_id and --secret_access_key, or --server_identity, or --aws_iam_role_arn.");
    }
    return new CredentialDefinition(
        comment, endpoint(StoreEndpoint.DEFAULT), keys, ofServer, role, kmsKey());
  }

  List<CredentialChange> changes(CredentialInfo old, Console console) {
    List<CredentialChange> changes = new ArrayList<>();
    if (url != null || region != null || pathStyle != null) {
      changes.add(new CredentialChange.SetEndpoint(endpoint(old.endpoint())));
    }
    if (arn != null || stsUrl != null || lifetime != null) {
      changes.add(new CredentialChange.SetRole(role(old.role())));
    }
    if (kmsKey != null) {
      changes.add(new CredentialChange.SetKmsKey(kmsKey()));
    }
    AccessKeys keys = keys(console);
    if (Boolean.TRUE.equals(serverIdentity)) {
      changes.add(new CredentialChange.UseServerIdentity());
    } else if (keys != null || (serverIdentity != null && old.identity() == Identity.SERVER)) {
      changes.add(new CredentialChange.SetKeys(keys));
    }
    return changes;
  }

  private @Nullable String kmsKey() {
    return kmsKey == null || kmsKey.isEmpty() ? null : kmsKey;
  }

  private StoreEndpoint endpoint(StoreEndpoint old) {
    String next = url == null ? old.url() : url.isEmpty() ? null : url;
    boolean usual = (next == null) == (old.url() == null) ? old.pathStyle() : next != null;
    return new StoreEndpoint(
        next, requireNonNullElse(region, old.region()), requireNonNullElse(pathStyle, usual));
  }

  private @Nullable AssumedRole role(@Nullable AssumedRole old) {
    AssumedRole base =
        arn == null ? old : arn.isEmpty() ? null : old == null ? AssumedRole.of(arn) : old;
    if (base == null) {
      if (stsUrl != null || lifetime != null) {
        throw new UsageException(
            "--sts_endpoint and --lifetime are a role's. Give --aws_iam_role_arn too.");
      }
      return null;
    }
    return new AssumedRole(
        requireNonNullElse(arn, base.arn()),
        stsUrl == null ? base.stsUrl() : stsUrl.isEmpty() ? null : stsUrl,
        requireNonNullElse(lifetime, base.lifetimeSeconds()));
  }

  private @Nullable AccessKeys keys(Console console) {
    if (keyId == null && secret == null) {
      return null;
    }
    if (keyId == null || secret == null || Boolean.TRUE.equals(serverIdentity)) {
      throw new UsageException(
          "Give both --access_key_id and --secret_access_key, and not with --server_identity.");
    }
    try {
      return new AccessKeys(
          keyId,
          secret.equals("-")
              ? requireNonNullElse(
                      new BufferedReader(new InputStreamReader(console.in(), UTF_8)).readLine(), "")
                  .strip()
              : secret);
    } catch (IOException e) {
      throw new StorageException("Cannot read the secret: " + e.getMessage() + ".", e);
    }
  }
}
