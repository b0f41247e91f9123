package dev.tarn.acceptance;

import java.io.IOException;
import java.util.UUID;

/** MinIO, which must be on the path, in a shell's folder and with the bucket {@code lake}. */
public final class Minio implements AutoCloseable {
  public static final String ACCESS_KEY = "tarn";

  private final Shell shell;
  private final String secret = UUID.randomUUID().toString();
  private final String url;
  private final Daemon daemon;

  /** With {@code tls} it takes {@code openssl}, and the shell's later commands trust the store. */
  public Minio(Shell shell, boolean tls) throws IOException {
    String address = "127.0.0.1:" + Daemon.freePort();
    this.shell = shell;
    this.url = (tls ? "https://" : "http://") + address;
    if (tls) {
      certify();
    }
    this.daemon =
        shell.daemon(
            "mkdir -p store/lake && MINIO_ROOT_USER=%s MINIO_ROOT_PASSWORD=%s MINIO_UPDATE=off MINIO_CALLHOME_ENABLE=off MINIO_BROWSER=off exec minio server store --address %s --certs-dir certs 2>&1"
                .formatted(ACCESS_KEY, secret, address),
            "API: ");
  }

  public String url() {
    return url;
  }

  public String secret() {
    return secret;
  }

  /** Gives the shell's Tarn the bucket, and the catalog {@code sales} in it. */
  public void register() {
    shell
        .run(
            """
            set -e
            tarn credential create store --endpoint %s --access_key_id %s --secret_access_key %s \\
              --aws_iam_role_arn arn:aws:iam::123456789012:role/lake
            tarn external_location create lake --url s3://lake --credential_name store
            tarn catalog create sales --storage_root s3://lake/sales
            """
                .formatted(url, ACCESS_KEY, secret))
        .succeeded();
  }

  @Override
  public void close() {
    daemon.close();
  }

  private void certify() {
    shell
        .run(
            """
            set -e
            mkdir certs
            openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=store -addext subjectAltName=IP:127.0.0.1 \\
              -keyout certs/private.key -out certs/public.crt
            "$JAVA_HOME/bin/keytool" -importcert -noprompt -file certs/public.crt -keystore certs/trust -storepass public
            """)
        .succeeded();
    shell
        .export("AWS_CA_BUNDLE", shell.data().resolveSibling("certs/public.crt").toString())
        .export(
            "TARN_JAVA_OPTS",
            "-XX:TieredStopAtLevel=1 -Djavax.net.ssl.trustStorePassword=public -Djavax.net.ssl.trustStore="
                + shell.data().resolveSibling("certs/trust"));
  }
}
