package dev.tarn.server.protocol.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.TarnException;
import dev.tarn.core.history.KeyedRequests;
import dev.tarn.core.objects.KeyedRequest;
import dev.tarn.core.store.ChangeWatch;
import dev.tarn.core.store.body.ReceiptBody;
import dev.tarn.json.Json;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Reply;
import dev.tarn.server.http.Warehouses;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Answers a request whose {@code Idempotency-Key} has been seen as the first was answered.
 *
 * <p>In a native catalog the change's own transaction records the key, and fails if it is taken. So
 * copies of a request need no lock: one that loses, whatever its failure, finds the winner's
 * record. A source has no such transaction, so there the key is taken before the source is asked.
 */
final class Idempotency {
  private static final Logger LOG = LoggerFactory.getLogger(Idempotency.class);
  private static final String HEADER = "Idempotency-Key";
  private static final Pattern KEY =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private final Call call;
  private final Replay replay;
  private final KeyedRequests records;
  private final KeyedRequest request;

  /**
   * Answers for a change that was made, from the catalog as it is now and with the caller's present
   * rights.
   */
  interface Replay {
    Reply answer(Call call, ReceiptBody made);
  }

  private Idempotency(Call call, Replay replay, UUID key, String digest) {
    this.call = call;
    this.replay = replay;
    this.records = call.tarn().keyedRequests();
    this.request = records.attempt(key, digest);
  }

  static Reply once(String method, Call call, Function<Call, Reply> handler, Replay replay) {
    String key = call.header(HEADER);
    if (key == null) {
      return handler.apply(call);
    }
    if (!KEY.matcher(key).matches()) {
      throw new InvalidArgumentException(
          "The header " + HEADER + " must be a UUID, and a new one for each operation.");
    }
    return new Idempotency(call, replay, UUID.fromString(key), digest(method, call)).run(handler);
  }

  private Reply run(Function<Call, Reply> handler) {
    Optional<ReceiptBody> earlier = records.find(request);
    if (earlier.isPresent()) {
      return again(earlier.get());
    }
    boolean federated = records.isFederated(Warehouses.catalog(call));
    if (federated) {
      ReceiptBody taken = records.settle(request, ReceiptBody.Outcome.UNKNOWN, null);
      if (!request.wrote(taken)) {
        return again(taken);
      }
    }
    Reply reply;
    try {
      // Taking the key is no change of the kind that makes "unavailable" untrue.
      reply = ChangeWatch.over(() -> handler.apply(federated ? call : call.recording(request)));
    } catch (TarnException e) {
      return failed(e, federated);
    }
    return reply.status() >= 400 ? refused(reply) : made(reply);
  }

  private Reply made(Reply reply) {
    try {
      if (records
          .find(request)
          .filter(record -> request.wrote(record) && record.outcome() == ReceiptBody.Outcome.MADE)
          .isEmpty()) {
        ReceiptBody standing =
            records.settle(request, ReceiptBody.Outcome.MADE, Answers.stagedMetadata(reply));
        return request.wrote(standing) ? reply : again(standing);
      }
    } catch (TarnException e) {
      LOG.warn("A change is made, but its idempotency key is not recorded: {}", e.getMessage());
    }
    return reply;
  }

  private Reply failed(TarnException failure, boolean federated) {
    Reply reply = Errors.render(failure);
    // Rights may be granted, and those who have none must not fill the store.
    if (reply.status() < 500 && reply.status() != 403) {
      return refused(reply);
    }
    if (!federated) {
      return records.findLatest(request).map(this::again).orElseThrow(() -> failure);
    }
    if (reply.status() != 500 && reply.status() != 502) {
      records.release(request);
      return reply;
    }
    throw failure;
  }

  private Reply refused(Reply reply) {
    return again(records.settle(request, ReceiptBody.Outcome.REFUSED, reply.text()));
  }

  private Reply again(ReceiptBody record) {
    if (!record.digest().equals(request.digest())) {
      return Errors.render(
          422,
          "The %s %s was used for another request. Give each operation a new one."
              .formatted(HEADER, request.key()));
    }
    return switch (record.outcome()) {
      case MADE -> shown(record);
      case REFUSED -> {
        JsonNode error =
            Json.parse(requireNonNull(record.answer()).getBytes(UTF_8), "The earlier answer");
        yield Reply.json(error.at("/error/code").asInt(), error);
      }
      case UNKNOWN ->
          throw new OutcomeUnknownException(
              "An earlier request with this key went to the catalog's source, and has no answer yet. Try again, or load the object to see whether the change was made.");
    };
  }

  /** A committer that was refused would delete its files. */
  private Reply shown(ReceiptBody record) {
    try {
      return replay.answer(call, record);
    } catch (TarnException e) {
      throw new OutcomeUnknownException(
          "An earlier request with this key made the change, whose result can no longer be shown: "
              + e.getMessage(),
          e);
    }
  }

  private static String digest(String method, Call call) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      digest.update(
          "%s %s %s\n"
              .formatted(method, call.path(), call.optionalQuery("purgeRequested"))
              .getBytes(UTF_8));
      return Base64.getEncoder().encodeToString(digest.digest(call.bytes()));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
