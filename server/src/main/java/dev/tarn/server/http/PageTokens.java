package dev.tarn.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.PageRequest;
import dev.tarn.api.error.InvalidArgumentException;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Page tokens, which are safe to paste into a URL. A token is the key of the last item seen, and a
 * digest of that key and its list. The digest needs no secret: it catches mistakes, and a forged
 * token would give only what the list gives anyway. So any node takes a token, at any time.
 */
public final class PageTokens {
  /** The query parameters that, with the path, say which list is meant. */
  private static final List<String> PARENTS = List.of("catalog_name", "schema_name", "parent");

  private PageTokens() {}

  /** The token for the page after the item with this key; null for none. */
  public static @Nullable String after(Call call, @Nullable String key) {
    if (key == null) {
      return null;
    }
    String list =
        call.path()
            + PARENTS.stream()
                .map(call::optionalQuery)
                .filter(Objects::nonNull)
                .map(parent -> parent + "\n")
                .collect(Collectors.joining());
    return Base64.getUrlEncoder().withoutPadding().encodeToString(key.getBytes(UTF_8))
        + "."
        + Long.toHexString(
            UUID.nameUUIDFromBytes((list + key).getBytes(UTF_8)).getLeastSignificantBits());
  }

  /** The key in a token that {@link #after} gave for the same list; null for no token. */
  public static @Nullable String key(Call call, String parameter, @Nullable String token) {
    if (token == null || token.isEmpty()) {
      return null;
    }
    try {
      String key = new String(Base64.getUrlDecoder().decode(token.split("\\.", 2)[0]), UTF_8);
      if (token.equals(after(call, key))) {
        return key;
      }
    } catch (IllegalArgumentException notBase64) {
      // It is refused like any other.
    }
    throw new InvalidArgumentException(
        "'%s' is not a token that Tarn gave for this list. Send the one from the previous page, or leave it out to start again."
            .formatted(parameter));
  }

  /** The page that a request's two query parameters ask for. */
  public static PageRequest request(Call call, String tokenParameter, String sizeParameter) {
    return new PageRequest(
        key(call, tokenParameter, call.optionalQuery(tokenParameter)),
        call.pageSize(sizeParameter));
  }
}
