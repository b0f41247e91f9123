package dev.tarn.core.objects;

import dev.tarn.api.Audit;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.ConflictException;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.Slot;
import dev.tarn.core.store.StoreReader;
import dev.tarn.core.store.Transaction;
import dev.tarn.core.store.body.ReceiptBody;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a request with an idempotency key. Its record is a row of the store, whose name
 * starts with the period in which it was written, so that old ones are found without reading the
 * rest.
 */
public record KeyedRequest(String user, UUID key, String digest, UUID attempt) {
  /** How long a client may repeat a request. */
  public static final Duration LIFETIME = Duration.ofMinutes(30);

  /** What the names of all records start with. */
  public static final String PREFIX = "used key ";

  /** For delays, and for the clocks of other nodes. */
  private static final Duration GRACE = Duration.ofMinutes(5);

  private static final Duration PERIOD = LIFETIME.plus(GRACE.multipliedBy(2));

  /** The records whose names sort before this are no longer looked at. */
  public static String oldestName(Instant now) {
    return period(now.minus(PERIOD));
  }

  /** The record that any attempt has left. */
  public Optional<Entry> find(StoreReader store, Instant now) {
    return Stream.of(now.plus(GRACE), now.minus(LIFETIME).minus(GRACE))
        .map(this::name)
        .distinct()
        .flatMap(name -> store.find(Slot.of(Entry.ROOT, ObjectKind.STORE, name)).stream())
        .findFirst();
  }

  public boolean wrote(ReceiptBody record) {
    return record.attempt().equals(attempt);
  }

  /**
   * Records an outcome, unless the key has one or is another attempt's, and returns the record that
   * stands.
   */
  public ReceiptBody settle(
      Transaction transaction,
      Instant now,
      ReceiptBody.Outcome outcome,
      @Nullable UUID object,
      @Nullable String answer) {
    ReceiptBody body = new ReceiptBody(digest, attempt, outcome, object, answer);
    Entry row = find(transaction, now).orElse(null);
    if (row == null) {
      transaction.insert(
          new Entry(
              attempt,
              Entry.ROOT,
              name(now),
              1,
              Entry.State.LIVE,
              now,
              new Audit(user, now, user, now),
              null,
              body));
      return body;
    }
    ReceiptBody earlier = (ReceiptBody) row.body();
    if (!wrote(earlier) || earlier.outcome() != ReceiptBody.Outcome.UNKNOWN) {
      return earlier;
    }
    transaction.update(row, row.with(row.parent(), row.name(), row.audit(), body));
    return body;
  }

  /** Makes the record part of a change's transaction, which fails if another attempt came first. */
  void made(Transaction transaction, Instant now, UUID object) {
    if (!wrote(settle(transaction, now, ReceiptBody.Outcome.MADE, object, null))) {
      throw new ConflictException("Another request with the same key came first.");
    }
  }

  private String name(Instant at) {
    return period(at) + " " + key + " " + user;
  }

  private static String period(Instant at) {
    return PREFIX + String.format(Locale.ROOT, "%09d", at.getEpochSecond() / PERIOD.toSeconds());
  }
}
