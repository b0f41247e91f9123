package dev.tarn.acceptance.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.acceptance.Server;
import dev.tarn.acceptance.Shell;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.ResourcePaths;
import org.apache.iceberg.rest.auth.AuthConfig;
import org.apache.iceberg.rest.auth.AuthSession;
import org.apache.iceberg.rest.auth.OAuth2Properties;
import org.apache.iceberg.rest.auth.OAuth2Util;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.JsonUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Iceberg's own client against a server that asks who is calling. */
class SignInIT {
  @Test
  void clientCredentialsAreAUsersNameAndToken(@TempDir Path folder) throws IOException {
    try (Server server = new Shell(folder).serve("exec tarn serve --auth")) {
      String token = server.signInAsAdministrator();
      TableIdentifier name = TableIdentifier.of("default", "orders");

      try (RESTCatalog catalog = connect(server, "admin:" + token)) {
        catalog.createTable(
            name, new Schema(Types.NestedField.required(1, "id", Types.LongType.get())));
        assertThat(catalog.listTables(Namespace.of("default"))).containsExactly(name);
        assertThat(catalog.properties())
            .as("so that it renews its token by the credential")
            .containsEntry(OAuth2Properties.TOKEN_EXCHANGE_ENABLED, "false");
      }

      assertThat(
              server
                  .get("/api/metalakes/default/catalogs/main/schemas/default/tables/orders")
                  .body())
          .contains("\"creator\":\"admin\"");
      for (String wrong : List.of("admin:guessed", "ana:" + token)) {
        assertThatThrownBy(() -> connect(server, wrong))
            .isInstanceOf(NotAuthorizedException.class)
            .hasMessageContaining("invalid_client");
      }
    }
  }

  /** Such a client does not know the setting that turns exchanges off. */
  @Test
  void aClientThatRenewsByExchangeGetsANewHourFromItsCredentialAlone(@TempDir Path folder)
      throws IOException {
    try (Server server = new Shell(folder).serve("exec tarn serve --auth");
        RESTClient client =
            HTTPClient.builder(Map.of())
                .uri(server.url() + "/iceberg")
                .withAuthSession(AuthSession.EMPTY)
                .build()) {
      String credential = server.signInAsAdministrator();
      String request =
          "{\"user\":\"admin\",\"administrator\":true,\"expiresAt\":%s}"
              .formatted(Instant.now().plusSeconds(300).toEpochMilli());
      String brief =
          JsonUtil.parse(
              server.post("/api/tarn/v1/tokens", request).body(),
              issued -> JsonUtil.getString("secret", issued));
      String nearlyOver =
          OAuth2Util.fetchToken(
                  client, Map.of(), brief, "catalog", ResourcePaths.tokens(), Map.of())
              .token();
      AuthConfig config =
          AuthConfig.builder()
              .token(nearlyOver)
              .tokenType(OAuth2Properties.ACCESS_TOKEN_TYPE)
              .credential("admin:" + credential)
              .exchangeEnabled(true)
              .build();

      assertThat(new OAuth2Util.AuthSession(Map.of(), config).refresh(client).first())
          .isEqualTo(3600);
    }
  }

  private static RESTCatalog connect(Server server, String credential) {
    RESTCatalog catalog = new RESTCatalog();
    catalog.setConf(new Configuration());
    catalog.initialize("tarn", Map.of("uri", server.url() + "/iceberg", "credential", credential));
    return catalog;
  }
}
