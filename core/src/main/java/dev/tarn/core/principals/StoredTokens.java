package dev.tarn.core.principals;

import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.UnauthenticatedException;
import dev.tarn.core.objects.Bearer;
import dev.tarn.core.objects.Edit;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Tree;
import dev.tarn.core.store.body.TokenBody;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** Finds and ends the tokens that the store holds. */
final class StoredTokens {
  private StoredTokens() {}

  /**
   * A bearer as a transaction sees it, so that nothing is made with a token that has just ended.
   */
  static Bearer current(Edit edit, Bearer bearer) {
    requireUnexpired(bearer.token(), edit.now());
    UUID id = bearer.id();
    return id == null
        ? bearer
        : new Bearer(id, edit.reread(id).orElseThrow(StoredTokens::unknown).body(TokenBody.class));
  }

  /**
   * Ends a token, if it is still there, with all that end with it. A personal one's end is logged,
   * and leaves nothing to restore.
   */
  static void revoke(Edit edit, UUID id) {
    Deque<UUID> ending = new ArrayDeque<>(List.of(id));
    while (!ending.isEmpty()) {
      edit.reread(ending.pop())
          .ifPresent(
              token -> {
                edit.store().referring(token.id()).forEach(made -> ending.push(made.id()));
                edit.erase(
                    (token.body(TokenBody.class).derived() ? token : edit.drop(token)).entry());
              });
    }
  }

  static Stream<Node> personal(Tree tree) {
    return tree.all(null, ObjectKind.TOKEN).filter(node -> !node.body(TokenBody.class).derived());
  }

  static void requireUnexpired(TokenBody token, Instant now) {
    if (!token.expiresAt().isAfter(now)) {
      throw new UnauthenticatedException(
          "The token expired at " + token.expiresAt() + ". Get a new one.");
    }
  }

  static UnauthenticatedException unknown() {
    return new UnauthenticatedException("The token is not known, or has been revoked.");
  }
}
