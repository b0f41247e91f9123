package dev.tarn.core;

import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.access.TokenInfo;
import dev.tarn.api.access.Tokens;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.core.store.Body;
import dev.tarn.core.store.Entry;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** The operations on personal tokens. */
final class TokenRules implements Tokens {
  /** The longest life of a token that a user makes. */
  static final Duration LIFETIME = Duration.ofDays(90);

  private final Workspace workspace;
  private final Guard guard;

  TokenRules(Router router) {
    this.workspace = router.workspace();
    this.guard = router.guard();
  }

  @Override
  public Issued create(Request request) {
    Instant now = workspace.clock().instant();
    if (request.administrator() || !request.user().equals(workspace.caller().user())) {
      guard.requireAdministrator("make a token for someone else, or for an administrator");
    }
    // A minute's grace, for a client that counted the days by its own clock.
    if (request.expiresAt().isAfter(now.plus(LIFETIME).plusSeconds(60))) {
      guard.requireAdministrator("make a token that lasts over " + LIFETIME.toDays() + " days");
    }
    if (!request.expiresAt().isAfter(now)) {
      throw new InvalidArgumentException("A token must expire in the future.");
    }
    Names.checkNew(ObjectKind.USER, request.user());
    Limits.check(request.comment(), Map.of());
    return workspace.edit(
        edit -> {
          if (!request.administrator() && !isUser(edit.tree(), request.user())) {
            throw new InvalidArgumentException(
                "No metalake has a user '%s'. Create the user first.".formatted(request.user()));
          }
          return issue(edit, request);
        });
  }

  @Override
  public List<TokenInfo> list() {
    return personal(workspace.tree())
        .map(TokenRules::describe)
        .filter(this::isCallers)
        .sorted(Comparator.comparing(TokenInfo::createdAt))
        .toList();
  }

  @Override
  public void revoke(UUID id) {
    workspace.edit(
        edit -> {
          Node token = edit.tree().byId(ObjectKind.TOKEN, id);
          if (!isCallers(describe(token))) {
            guard.requireAdministrator("revoke someone else's token");
          }
          return revoke(edit, token);
        });
  }

  static Issued issue(Edit edit, Request request) {
    String secret = SignIns.newSecret();
    Body body =
        new Body.Token(
            request.user(),
            List.of(),
            request.administrator(),
            request.comment(),
            request.expiresAt().truncatedTo(ChronoUnit.MILLIS),
            false,
            null);
    return new Issued(describe(edit.create(null, SignIns.hash(secret), body)), secret);
  }

  /** Whether any metalake has a user of this name. */
  static boolean isUser(Tree tree, String name) {
    return all(tree, ObjectKind.METALAKE)
        .anyMatch(metalake -> tree.find(metalake, ObjectKind.USER, name).isPresent());
  }

  /**
   * Ends the tokens of a user who is gone, so that they do not open the doors of a later one of
   * that name.
   */
  static void revokeAllOf(Edit edit, String user) {
    personal(edit.tree())
        .filter(node -> describe(node).user().equals(user) && !describe(node).administrator())
        .toList()
        .forEach(token -> revoke(edit, token));
  }

  static Stream<Node> personal(Tree tree) {
    return all(tree, ObjectKind.TOKEN).filter(node -> !node.body(Body.Token.class).derived());
  }

  static Stream<Node> all(Tree tree, ObjectKind kind) {
    return Page.stream(
        page -> tree.page(null, kind, page, node -> node),
        new PageRequest(null, PageRequest.MAX_SIZE));
  }

  /** The drop is logged, and leaves nothing to restore. */
  private static Entry revoke(Edit edit, Node token) {
    return edit.erase(edit.drop(token).entry());
  }

  private boolean isCallers(TokenInfo token) {
    return !guard.restricts()
        || (!token.administrator() && token.user().equals(workspace.caller().user()));
  }

  private static TokenInfo describe(Node node) {
    Body.Token body = node.body(Body.Token.class);
    return new TokenInfo(
        node.id(),
        body.user(),
        body.administrator(),
        body.comment(),
        node.entry().audit().createdAt(),
        body.expiresAt());
  }
}
