package dev.tarn.server.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.error.UnauthenticatedException;
import dev.tarn.server.TestServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FailedSignInsTest {
  private static final String ME = "GET /api/authn/me";
  private static final String FORWARDED = "X-Forwarded-For";

  @TempDir Path data;

  @Test
  void everyWayToSignInIsLimitedByAddressAndNoGoodTokenIsLockedOut() {
    try (TestServer admin =
        new TestServer(data, Map.of("auth", "true", "trusted-proxies", "127.0.0.0/8, ::1"))) {
      TestServer nobody = admin.as(null);
      List<BiFunction<String, String, TestServer.Answer>> ways =
          List.of(
              (token, from) -> admin.as(token).call(ME, "", FORWARDED, from),
              (token, from) ->
                  nobody.call(
                      "POST /iceberg/v1/oauth/tokens",
                      "grant_type=client_credentials&client_secret=" + token,
                      FORWARDED,
                      from),
              (token, from) ->
                  nobody.call(
                      "POST /api/1.0/unity-control/auth/tokens",
                      "grant_type=urn:ietf:params:oauth:grant-type:token-exchange&subject_token="
                          + token,
                      FORWARDED,
                      from),
              (token, from) ->
                  nobody.call(
                      "POST /ui/sign-in", "token=" + token, "Origin", admin.url(), FORWARDED, from),
              (token, from) ->
                  nobody.call("GET /", "", "Cookie", "tarn_session=" + token, FORWARDED, from));

      for (int i = 0; i < ways.size(); i++) {
        BiFunction<String, String, TestServer.Answer> way = ways.get(i);
        String network = "2001:db8:" + i + "::";
        // What a client itself puts before the proxy's word makes no difference.
        List<TestServer.Answer> guesses =
            IntStream.range(1, 60)
                .mapToObj(n -> way.apply("tarn_" + n, "192.0.2.%s, %s%1$s".formatted(n, network)))
                .toList();

        assertThat(guesses.subList(0, 30)).allMatch(guess -> guess.status() <= 401);
        assertThat(guesses)
            .filteredOn(guess -> guess.status() == 429)
            .isNotEmpty()
            .allMatch(guess -> guess.headers().firstValue("Retry-After").isPresent());
        assertThat(way.apply(admin.addUser("user" + i).token(), network + "1").status())
            .isIn(200, 303);
        assertThat(way.apply("tarn_0", "198.51.100.7:4711").status()).isIn(400, 401);
      }
    }
  }

  @Test
  void onlyATrustedProxyIsBelievedAndATokenThatOnceWorkedStillGetsIts401() {
    try (TestServer admin = new TestServer(data, Map.of("auth", "true"))) {
      TestServer ana = admin.addUser("ana");
      ana.tarn().tokens().revoke(ana.tarn().tokens().list().get(0).id());
      TestServer guesser = admin.as("tarn_guessed");

      assertThat(
              IntStream.range(0, 60)
                  .map(n -> guesser.call(ME, "", FORWARDED, "192.0.2." + n).status()))
          .contains(429);
      assertThat(ana.call(ME).status()).isEqualTo(401);
      assertThatThrownBy(() -> guesser.tarn().tokens().list())
          .isInstanceOf(UnauthenticatedException.class);
      assertThat(guesser.page("/")).contains("name=\"token\"");
    }
  }
}
