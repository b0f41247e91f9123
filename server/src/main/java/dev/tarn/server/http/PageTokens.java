package dev.tarn.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.error.InvalidArgumentException;
import java.util.Base64;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Page tokens, which are safe to paste into a URL. A plain name is its own token. */
public final class PageTokens {
  private static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9_@-]+");
  private static final String ENCODED = "~";

  private PageTokens() {}

  /** The token for the page after this one, or null if there is none. */
  public static @Nullable String next(Page<?> page) {
    String name = page.next();
    if (name == null || PLAIN.matcher(name).matches()) {
      return name;
    }
    return ENCODED + Base64.getUrlEncoder().withoutPadding().encodeToString(name.getBytes(UTF_8));
  }

  /** The page that a request's two query parameters ask for. */
  public static PageRequest request(Call call, String tokenParameter, String sizeParameter) {
    String token = call.optionalQuery(tokenParameter);
    if (token != null && token.startsWith(ENCODED)) {
      try {
        token = new String(Base64.getUrlDecoder().decode(token.substring(1)), UTF_8);
      } catch (IllegalArgumentException e) {
        throw new InvalidArgumentException(
            "'" + tokenParameter + "' is not a token that this server gave.", e);
      }
    }
    return new PageRequest(token, call.pageSize(sizeParameter));
  }
}
