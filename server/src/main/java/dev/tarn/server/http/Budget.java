package dev.tarn.server.http;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.UnavailableException;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.List;

/** A semaphore for the event loop: whoever finds no room waits a while, and holds no thread. */
final class Budget {
  private final long capacity;
  private final int maxWaiting;
  private final String refusal;
  private final List<Claim> waiting = new ArrayList<>();
  private long taken;

  private record Claim(long amount, Promise<Void> granted) {}

  /** {@code refusal} is the message for those who get no room. */
  Budget(long capacity, int maxWaiting, String refusal) {
    this.capacity = capacity;
    this.maxWaiting = maxWaiting;
    this.refusal = refusal;
  }

  long capacity() {
    return capacity;
  }

  /** A claim that fits passes those that wait, so that large ones never hold up small ones. */
  Future<Void> take(long amount) {
    if (taken + amount <= capacity) {
      taken += amount;
      return Future.succeededFuture();
    }
    if (waiting.size() == maxWaiting) {
      return Future.failedFuture(new UnavailableException(refusal));
    }
    Claim claim = new Claim(amount, Promise.promise());
    waiting.add(claim);
    requireNonNull(Vertx.currentContext())
        .owner()
        .setTimer(
            Workers.LONGEST_WAIT.toMillis(),
            timer -> {
              if (waiting.remove(claim)) {
                claim.granted().fail(new UnavailableException(refusal));
              }
            });
    return claim.granted().future();
  }

  void giveBack(long amount) {
    taken -= amount;
    List<Claim> fitting = new ArrayList<>();
    for (Claim claim : waiting) {
      if (taken + claim.amount() <= capacity) {
        taken += claim.amount();
        fitting.add(claim);
      }
    }
    waiting.removeAll(fitting);
    // Last, since whoever is granted room may give it back at once.
    fitting.forEach(claim -> claim.granted().complete());
  }
}
