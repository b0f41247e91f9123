package dev.tarn.server.http;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tarn.api.error.UnauthenticatedException;
import io.vertx.core.Future;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Limits the addresses that keep sending tokens which do not work. A good token is never refused
 * for another's failures, since many callers may share an address. So every token is still checked,
 * but all the limited addresses together get only a few workers for that, and a 429 for a failure.
 */
final class FailedSignIns {
  /** An address is limited while it owes {@link #CREDIT}, and each failure costs this. */
  static final Duration COST = Duration.ofSeconds(2);

  private static final Duration CREDIT = COST.multipliedBy(30);
  private static final int REMEMBERED = 50_000;

  private final Budget checks =
      new Budget(4, 256, "Too many sign-ins are waiting to be checked. Try again shortly.");

  /** By network, the {@link System#nanoTime} at which its failures will be paid off. */
  private final Cache<Object, Long> paidAt =
      Caffeine.newBuilder()
          .maximumSize(REMEMBERED)
          .expireAfterWrite(CREDIT.plus(COST))
          .executor(Runnable::run)
          .build();

  /**
   * The hash codes of tokens that have worked. When such a one has expired it is no guess, and its
   * client needs the 401 to get a new one.
   */
  private final Cache<Integer, Boolean> worked =
      Caffeine.newBuilder().maximumSize(REMEMBERED).executor(Runnable::run).build();

  /** Checks a token, and counts a failure against the address that sent it. */
  <T> T attempt(InetAddress client, String token, Supplier<T> check) {
    try {
      T caller = check.get();
      worked.asMap().putIfAbsent(token.hashCode(), true);
      return caller;
    } catch (UnauthenticatedException e) {
      if (hasWorked(token)) {
        throw e;
      }
      boolean limited = isLimited(client);
      long now = System.nanoTime();
      paidAt
          .asMap()
          .compute(
              networkOf(client),
              (network, before) ->
                  now + Math.min(debt(before, now), CREDIT.toNanos()) + COST.toNanos());
      if (limited) {
        throw new HttpRefusal(
            429,
            "Too many sign-ins from %s have failed, and so has this one. %s"
                .formatted(client.getHostAddress(), e.getMessage()));
      }
      throw e;
    }
  }

  /** Whether a token must be checked {@link #inTurn}; null if it is not yet known which. */
  boolean isSuspect(InetAddress client, @Nullable String token) {
    return isLimited(client) && (token == null || !hasWorked(token));
  }

  /** Runs a suspect's check when one of the few turns is free. Call it on the event loop. */
  <T> Future<T> inTurn(Supplier<Future<T>> check) {
    return checks.take(1).compose(turn -> check.get().andThen(done -> checks.giveBack(1)));
  }

  private boolean isLimited(InetAddress client) {
    long debt = debt(paidAt.getIfPresent(networkOf(client)), System.nanoTime());
    return debt > CREDIT.minus(COST).toNanos();
  }

  private boolean hasWorked(String token) {
    return worked.getIfPresent(token.hashCode()) != null;
  }

  private static long debt(@Nullable Long paidAt, long now) {
    return paidAt == null ? 0 : Math.max(0, paidAt - now);
  }

  /** Whoever has an IPv6 address has all that share its first 64 bits. */
  private static Object networkOf(InetAddress client) {
    return client instanceof Inet6Address ? ByteBuffer.wrap(client.getAddress()).getLong() : client;
  }
}
