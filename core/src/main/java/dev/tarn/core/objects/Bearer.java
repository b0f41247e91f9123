package dev.tarn.core.objects;

import dev.tarn.core.store.body.TokenBody;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Who a token says its bearer is.
 *
 * @param id null for an identity provider's token, which is not stored
 */
public record Bearer(@Nullable UUID id, TokenBody token) {
  public String user() {
    return token.user();
  }

  /** The end of a token that is made with this one. */
  public Instant cap(Instant wanted) {
    return Collections.min(List.of(wanted, token.expiresAt()));
  }
}
