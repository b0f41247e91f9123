package dev.tarn.core.store.body;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What became of a request that its client may send again.
 *
 * @param digest of the request, to tell another that has the same key
 * @param attempt tells the copies of the request apart
 * @param object what it changed, if Tarn's store holds that
 * @param answer whatever its protocol needs to answer again, and never a credential
 */
public record ReceiptBody(
    String digest, UUID attempt, Outcome outcome, @Nullable UUID object, @Nullable String answer)
    implements BookkeepingBody {
  /** How far a request has come. */
  public enum Outcome {
    /** It has gone to a source, which may or may not have made the change. */
    UNKNOWN,
    MADE,
    REFUSED
  }
}
