package dev.tarn.server.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.Name;
import dev.tarn.api.PrincipalChange;
import dev.tarn.api.access.PrincipalDefinition;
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
    TestServer refreshed = admin.as(exchange(derived.token()));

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

  @Test
  void whatAShortLivedTokenMakesEndsWithIt() {
    TokenInfo hour = ana.tarn().tokens().list().get(0);
    Tokens.Issued child = longest(ana);
    Tokens.Issued grandchild = longest(admin.as(child.secret()));
    Tokens.Issued byExchange = longest(admin.as(exchange(ana.token())));
    List<Tokens.Issued> made = List.of(child, grandchild, byExchange);

    assertThat(made).allMatch(each -> !each.token().expiresAt().isAfter(hour.expiresAt()));
    assertThat(made).allMatch(each -> status(each.secret()) == 200);
    admin.tarn().tokens().revoke(hour.id());
    assertThat(made).allMatch(each -> status(each.secret()) == 401);
    assertThat(admin.tarn().tokens().list()).extracting(TokenInfo::user).containsExactly("admin");
  }

  @Test
  void aLongLivedTokenIsRotatedByMakingTheNextAndRevokingIt() {
    Tokens.Issued old = longest(admin);
    Tokens.Issued next = longest(admin.as(old.secret()));

    admin.as(next.secret()).tarn().tokens().revoke(old.token().id());

    assertThat(next.token().expiresAt()).isAfterOrEqualTo(old.token().expiresAt());
    assertThat(List.of(status(old.secret()), status(next.secret()))).containsExactly(401, 200);
  }

  @Test
  void neitherASessionNorAnExchangeOutlastsTheDerivedTokenThatItWasGivenFor() {
    String derived = exchange(admin.token());
    Instant end = longest(admin.as(derived)).token().expiresAt();
    TestServer session = signIn(derived);
    Tokens.Issued bySession = longest(session);

    assertThat(end).isBefore(Instant.now().plusSeconds(3601));
    assertThat(longest(admin.as(exchange(derived))).token().expiresAt()).isEqualTo(end);
    assertThat(bySession.token().expiresAt()).isEqualTo(end);
    session.browse("POST /ui/sign-out", Map.of());
    assertThat(List.of(status(bySession.secret()), status(derived))).containsExactly(401, 200);
  }

  @Test
  void icebergsClientIsToldNotToTradeItsTokenForOneThatLastsNoLonger() {
    String config = "GET /iceberg/v1/config";

    assertThat(ana.ok(config).text("/overrides/token-refresh-enabled")).isEqualTo("false");
    assertThat(admin.as(exchange(ana.token())).ok(config).json().path("overrides").toString())
        .contains("\"token-exchange-enabled\":\"false\"")
        .doesNotContain("token-refresh-enabled");
  }

  @Test
  void aDisabledUserCanDoNothingUntilEnabled() {
    String tables = "GET /iceberg/v1/main/namespaces/default/tables";
    TestServer session = signIn(ana.token());
    Instant tomorrow = Instant.now().plus(Duration.ofDays(1));
    TestServer asAdministrator =
        admin.as(
            admin.tarn().tokens().create(new Tokens.Request("ana", true, null, tomorrow)).secret());
    List<TestServer> callers = List.of(ana, admin.as(exchange(ana.token())), asAdministrator);
    callers.forEach(caller -> caller.ok(tables));

    admin.tarn().users().alter(ANA.name(), List.of(new PrincipalChange.SetActive(false)));

    for (TestServer caller : callers) {
      assertThat(
              Stream.of(
                  tables,
                  ME,
                  "GET /metrics",
                  "GET /api/tarn/v1/tokens",
                  "GET /api/tarn/v1/changes/stream"))
          .allMatch(request -> caller.call(request).status() == 403);
      assertForbidden(() -> longest(caller));
      assertThat(
              admin
                  .as(null)
                  .call(OAUTH, "grant_type=client_credentials&client_secret=" + caller.token())
                  .status())
          .isEqualTo(401);
    }
    assertThat(session.browse("GET /", Map.of()).status()).isEqualTo(403);
    assertThat(admin.browse("POST /ui/sign-in", Map.of("token", ana.token())).status())
        .isEqualTo(401);
    admin.tarn().users().alter(ANA.name(), List.of(new PrincipalChange.SetActive(true)));
    callers.forEach(caller -> caller.ok(tables));
  }

  @Test
  void aTokenThatLivesOnInOneMetalakeIsNotTheNextUsersInAnother() {
    admin.tarn().metalakes().create("other", null, Map.of());
    admin.tarn().users().create(Name.of("other", "ana"), PrincipalDefinition.EMPTY);
    admin.tarn().users().drop(ANA.name());
    TestServer next = admin.addUser("ana");

    for (TestServer earlier : List.of(ana, admin.as(longest(ana).secret()))) {
      earlier.ok("GET /api/metalakes/other");
      assertThat(earlier.call("GET /api/metalakes/default").status()).isEqualTo(403);
    }
    next.ok("GET /api/metalakes/default");
  }

  private static Tokens.Issued longest(TestServer by) {
    Instant end = Instant.now().plus(Duration.ofDays(90));
    return by.tarn().tokens().create(new Tokens.Request("ana", false, null, end));
  }

  private String exchange(String token) {
    return admin
        .as(null)
        .ok(
            OAUTH,
            "grant_type=urn:ietf:params:oauth:grant-type:token-exchange&subject_token=" + token)
        .text("/access_token");
  }

  private TestServer signIn(String token) {
    String cookie =
        admin
            .browse("POST /ui/sign-in", Map.of("token", token))
            .headers()
            .firstValue("Set-Cookie")
            .orElseThrow();
    return admin.as(cookie.substring(cookie.indexOf('=') + 1, cookie.indexOf(';')));
  }

  private int status(String token) {
    return admin.as(token).call(ME).status();
  }
}
