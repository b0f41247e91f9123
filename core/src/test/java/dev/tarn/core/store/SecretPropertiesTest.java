package dev.tarn.core.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.activity.Difference;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SecretPropertiesTest {
  @Test
  void aSecretsWordCountsAnywhereInAName() {
    assertThat(
            words(
                """
                jdbc-password dbpassword password2 token credential s3-secret-access-key apikey
                adls.sas-token.acct adls.sas-token.type.dfs.core.windows.net adls.connection-string.acct
                gravitino.bypass.fs.azure.account.key.acct.dfs.core.windows.net fs.azure.sas.box.acct
                fs.azure.account.oauth2.client.secret.acct adls.auth.shared-key.account.key
                azure-storage-account-key fs.oss.accessKeySecret s3.sse.key gcs.decryption-key
                gcs.credentials-json header.X-Tenant-Pin gravitino.bypass.sasl.jaas.config
                basic.auth.user.info ssl.key.passphrase newcloud.key.eu sessionTokenEU DB_PASS_PROD
                """))
        .allMatch(SecretProperties::isSecret);
  }

  @Test
  void settingsAboutSecretsAndOtherKeysAreShown() {
    assertThat(
            words(
                """
                key key1 newKey primary-key owner author uri warehouse jdbc-user keyspace tokenizer
                gravitino.bypass.catalog-key gravitino.bypass.security.protocol oauth2-server-uri
                token-refresh-enabled token-expires-in-ms token.provider credential-providers
                adls.sas-token-expires-at-ms.acct gravitino.bypass.sasl.mechanism rest.auth.type
                gravitino.bypass.key.serializer s3.path-style-access s3.endpoint table-default.bucket-key
                """))
        .noneMatch(SecretProperties::isSecret);
  }

  @Test
  void aSecretInsideAValueIsMaskedWhateverTheName() {
    Map.of(
            "jdbc:x://ana:hush@host/db?ssl=true",
            "jdbc:x://ana:******@host/db?ssl=true",
            "jdbc:x://host/db?password=hush&ssl=true",
            "jdbc:x://host/db?password=******&ssl=true",
            "https://host/box?sv=1&sig=hush&se=2",
            "https://host/box?sv=1&sig=******&se=2",
            "AccountName=a;AccountKey=hush==",
            "AccountName=a;AccountKey=******",
            "{\"id\":\"a\",\"private_key\": \"hu\\\"sh\"}",
            "{\"id\":\"a\",\"private_key\": \"******\"}",
            "-----BEGIN PRIVATE KEY-----\nhush",
            "-----BEGIN PRIVATE KEY-----******",
            "eyJhush.hush.hush",
            "******",
            "Hush1+".repeat(8) + "==",
            "******",
            "jdbc:mysql://host?allowPublicKeyRetrieval=true",
            "jdbc:mysql://host?allowPublicKeyRetrieval=true")
        .forEach(
            (value, shown) ->
                assertThat(SecretProperties.visible(Map.of("x", value))).containsEntry("x", shown));
  }

  @Test
  void theChangeLogKeepsOnlyASecretsName() {
    assertThat(SecretProperties.masked(new Difference("property", "s3.secret-key = a = b", null)))
        .isEqualTo(new Difference("property", "s3.secret-key = ******", null));
  }

  private static Stream<String> words(String text) {
    return Stream.of(text.strip().split("\\s+"));
  }
}
