package dev.tarn.server.http;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Answers to reads that can be given again, on the event loop, while their {@link Evidence} holds.
 * That covers the caller's token and grants too.
 */
final class KeptAnswers {
  private static final long MAX_BYTES = 32 << 20;

  /** About what an answer takes besides its body. */
  private static final int OVERHEAD = 1200;

  /** The headers that a route's answer may depend on. */
  private static final List<CharSequence> VARYING =
      List.of(
          HttpHeaders.AUTHORIZATION,
          HttpHeaders.IF_NONE_MATCH,
          HttpHeaders.createOptimized("x-iceberg-access-delegation"));

  private final Cache<String, Kept> kept =
      Caffeine.newBuilder()
          .maximumWeight(MAX_BYTES)
          .weigher(
              (String key, Kept answer) -> OVERHEAD + key.length() + answer.reply().body().length())
          .executor(Runnable::run)
          .build();

  record Kept(Reply reply, Exchange.Operation operation, String user, BooleanSupplier stillTrue) {}

  /** What tells a read from every other that may get another answer. */
  static String keyOf(HttpServerRequest request) {
    String key = request.uri();
    for (int i = 0; i < VARYING.size(); i++) {
      String value = request.getHeader(VARYING.get(i));
      if (value != null) {
        key = key + '\n' + i + value;
      }
    }
    return key;
  }

  /** An answer that was true once. */
  @Nullable Kept find(String key) {
    return kept.getIfPresent(key);
  }

  void keep(String key, Kept answer) {
    kept.put(key, answer);
  }
}
