package dev.tarn.server.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.access.TokenInfo;
import dev.tarn.api.access.Tokens;
import dev.tarn.server.TestServer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TokensTest extends Guarded {
  private static final String OAUTH = "POST /iceberg/v1/oauth/tokens";
  private static final String ME = "GET /api/authn/me";

  @Test
  void aDerivedTokenWorksUntilThePersonalOneIsRevoked() {
    TestServer.Answer granted =
        admin
            .as(null)
            .ok(
                OAUTH,
                "grant_type=client_credentials&scope=catalog&client_id=ana&client_secret="
                    + ana.token());
    TestServer derived = admin.as(granted.text("/access_token"));
    TestServer refreshed =
        admin.as(
            admin
                .as(null)
                .ok(
                    OAUTH,
                    "grant_type=urn:ietf:params:oauth:grant-type:token-exchange&subject_token="
                        + derived.token())
                .text("/access_token"));
    assertThat(refreshed.ok(ME).text("/principal")).isEqualTo("ana");
    assertThat(granted.json().path("expires_in").asInt()).isBetween(1, 3600);
    assertThat(
            admin
                .as(null)
                .call(
                    OAUTH,
                    "grant_type=client_credentials&client_id=admin&client_secret=" + ana.token())
                .text("/error"))
        .isEqualTo("invalid_client");

    List<TokenInfo> own = ana.tarn().tokens().list();
    assertThat(own).extracting(TokenInfo::user).containsExactly("ana");
    ana.tarn().tokens().revoke(own.get(0).id());

    assertThat(Stream.of(ana, derived, refreshed).map(caller -> caller.call(ME).status()))
        .containsOnly(401);
  }

  @Test
  void aUserMakesOnlyOwnTokensAndNoneThatLastsForGood() {
    Instant tomorrow = Instant.now().plus(Duration.ofDays(1));
    Tokens tokens = ana.tarn().tokens();
    admin.addUser("ben");

    assertThat(
            admin
                .as(tokens.create(new Tokens.Request("ana", false, "Laptop", tomorrow)).secret())
                .ok(ME)
                .text("/principal"))
        .isEqualTo("ana");
    assertForbidden(() -> tokens.create(new Tokens.Request("ben", false, null, tomorrow)));
    assertForbidden(() -> tokens.create(new Tokens.Request("ana", true, null, tomorrow)));
    assertForbidden(
        () ->
            tokens.create(
                new Tokens.Request("ana", false, null, tomorrow.plus(Duration.ofDays(90)))));
  }

  @Test
  void theAdministratorsTokenIsShownOnceAndNoSecretIsKept() throws IOException {
    String derived =
        admin
            .as(null)
            .ok(OAUTH, "grant_type=client_credentials&client_secret=" + ana.token())
            .text("/access_token");
    List<String> secrets = List.of(admin.token(), ana.token(), derived);
    assertThat(admin.ok("GET /api/tarn/v1/tokens").json().toString()).doesNotContain(secrets);
    admin.close();

    assertThat(Files.readString(folder.resolve("data/tarn.db"), StandardCharsets.ISO_8859_1))
        .contains("Made when the server started")
        .doesNotContain(secrets);

    admin = new TestServer(folder.resolve("data"), Map.of("auth", "true"));
    assertThat(admin.token()).isNull();
    assertThat(admin.as(secrets.get(0)).ok(ME).text("/principal")).isEqualTo("admin");
  }
}
