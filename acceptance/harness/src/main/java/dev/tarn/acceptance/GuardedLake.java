package dev.tarn.acceptance;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * A server that asks who is calling, with the catalog {@code sales} in a bucket of MinIO, which
 * must be on the path. The shell is that of the catalog's owner, who has a token, may choose
 * tables' locations, and has no keys to the store.
 */
public final class GuardedLake implements AutoCloseable {
  private static final Pattern SECRET = Pattern.compile("\"secret\":\"([^\"]+)\"");

  private final Shell shell;
  private final String storeUrl;
  private final Daemon store;
  private final Server server;

  public GuardedLake(Path folder) throws IOException {
    String secret = UUID.randomUUID().toString();
    String address = "127.0.0.1:" + Daemon.freePort();
    shell = new Shell(folder);
    storeUrl = "http://" + address;
    store =
        shell.daemon(
            "mkdir -p store/lake && MINIO_ROOT_USER=tarn MINIO_ROOT_PASSWORD=%s MINIO_UPDATE=off MINIO_CALLHOME_ENABLE=off MINIO_BROWSER=off exec minio server store --address %s --certs-dir certs 2>&1"
                .formatted(secret, address),
            "API: ");
    try {
      server = shell.serve("exec tarn serve --auth");
    } catch (AssertionError e) {
      store.close();
      throw e;
    }
    try {
      furnish(secret);
    } catch (AssertionError | RuntimeException e) {
      close();
      throw e;
    }
  }

  public Shell shell() {
    return shell;
  }

  public String storeUrl() {
    return storeUrl;
  }

  @Override
  public void close() {
    try (store) {
      System.err.print(server.kill().err());
    }
  }

  private void furnish(String secret) {
    shell.export("TARN_SERVER", server.url()).export("TARN_TOKEN", server.signInAsAdministrator());
    shell
        .run(
            """
            set -e
            tarn credential create store --endpoint %s --access_key_id tarn --secret_access_key %s \\
              --aws_iam_role_arn arn:aws:iam::123456789012:role/lake
            tarn external_location create lake --url s3://lake --credential_name store
            tarn catalog create sales --storage_root s3://lake/sales
            """
                .formatted(storeUrl, secret))
        .succeeded();
    call("POST", "/api/metalakes/default/users", "{'name':'ann'}");
    call("PUT", "/api/metalakes/default/owners/catalog/sales", "{'name':'ann','type':'USER'}");
    shell
        .run(
            "tarn permission create --securable_type external_location --name lake --principal ann --privilege CREATE_EXTERNAL_TABLE")
        .succeeded();
    String token =
        call(
            "POST",
            "/api/tarn/v1/tokens",
            "{'user':'ann','expiresAt':%s}"
                .formatted(Instant.now().plus(Duration.ofDays(1)).toEpochMilli()));
    shell.export("TARN_TOKEN", SECRET.matcher(token).results().findFirst().orElseThrow().group(1));
  }

  private String call(String method, String path, String body) {
    Server.Answer answer = server.send(method, path, body.replace('\'', '"'));
    if (answer.status() != 200) {
      throw new AssertionError(path + " gave " + answer);
    }
    return answer.body();
  }
}
