package dev.tarn.server.protocol.ui;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.UnauthenticatedException;
import dev.tarn.core.principals.SignIns;
import dev.tarn.server.auth.Authenticator;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Reply;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Exchanges a token for a short-lived one, which the browser keeps where no script can read it. */
final class SignIn {
  static final String COOKIE = "tarn_session";

  private static final Duration LIFETIME = Duration.ofHours(12);
  private static final Pattern OWN_PAGE =
      Pattern.compile("(?:https?://[^/]+)?(/ui/(?!sign-)[!-~]+)");

  private SignIn() {}

  /** It is shown at the address that was asked for, so the form's referrer is where to go on to. */
  static Reply page(int status, @Nullable String problem, String next) {
    Form form =
        new Form("/ui/sign-in")
            .add(Field.hidden("next", next))
            .add(
                Field.of(Field.Control.PASSWORD, "token", "Token")
                    .required()
                    .hint(
                        "A personal token from an administrator, or one from your identity provider. The server printed the administrator's at its first start."))
            .button("Sign in");
    if (problem != null) {
      form.reject("token", problem);
    }
    return Html.page(status, Frame.BARE, Screen.of("Sign in", form));
  }

  static Reply enter(Call call) {
    Map<String, String> form = call.form();
    String next =
        Stream.of(form.getOrDefault("next", ""), requireNonNullElse(call.header("Referer"), ""))
            .map(OWN_PAGE::matcher)
            .filter(Matcher::matches)
            .map(page -> page.group(1))
            .findFirst()
            .orElse("/");
    Authenticator authenticator = call.authenticator();
    if (!authenticator.required()) {
      return Html.redirect(next);
    }
    try {
      SignIns.Derived token =
          authenticator
              .signIns()
              .derive(call.signIn(form.getOrDefault("token", "").strip()), LIFETIME);
      return Html.redirect(next)
          .withHeader("Set-Cookie", cookie(call, token.secret(), token.lifetime()));
    } catch (UnauthenticatedException | ForbiddenException e) {
      return page(401, e.getMessage(), next);
    }
  }

  static Reply leave(Call call) {
    String token = call.cookie(COOKIE);
    if (token != null) {
      call.authenticator().signIns().signOut(token);
    }
    return Html.redirect("/").withHeader("Set-Cookie", cookie(call, "", Duration.ZERO));
  }

  /**
   * Lax, so that a shared link opens signed in. The origin tells of TLS that a proxy ended, too.
   */
  private static String cookie(Call call, String value, Duration lifetime) {
    boolean secure = requireNonNullElse(call.header("Origin"), "").startsWith("https:");
    return "%s=%s; Path=/; Max-Age=%s; HttpOnly; SameSite=Lax%s"
        .formatted(COOKIE, value, lifetime.toSeconds(), secure ? "; Secure" : "");
  }
}
