package dev.tarn.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.ObjectKind;
import dev.tarn.api.access.Tokens;
import dev.tarn.api.error.UnauthenticatedException;
import dev.tarn.core.store.Body;
import dev.tarn.core.store.Evidence;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Tells whose a token is, and gives short-lived tokens in exchange for others. The store has only
 * hashes of their secrets.
 */
public final class SignIns {
  /** What every token of Tarn's starts with, for scanners of leaked secrets too. */
  public static final String PREFIX = "tarn_";

  private static final int SECRET_BYTES = 32;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Workspace workspace;

  /**
   * Who a token says its bearer is.
   *
   * @param origin the personal token that this rests on, if any
   */
  public record Identity(
      String user,
      List<String> groups,
      boolean administrator,
      Instant expiresAt,
      @Nullable UUID origin) {
    public Caller through(String protocol) {
      return new Caller(user, groups, administrator, protocol);
    }
  }

  /** A short-lived token. */
  public record Derived(String secret, Duration lifetime) {}

  SignIns(Workspace workspace) {
    this.workspace = workspace;
  }

  /**
   * The bearer of one of Tarn's tokens.
   *
   * @throws UnauthenticatedException if it is unknown, revoked or expired
   */
  public Identity identify(String secret) {
    Node token =
        workspace.tree().find(null, ObjectKind.TOKEN, hash(secret)).orElseThrow(SignIns::unknown);
    Body.Token body = token.body(Body.Token.class);
    UUID origin = body.derived() ? body.origin() : token.id();
    if (body.origin() != null && workspace.store().get(body.origin()).isEmpty()) {
      throw unknown();
    }
    if (!body.expiresAt().isAfter(workspace.clock().instant())) {
      throw new UnauthenticatedException(
          "The token expired at " + body.expiresAt() + ". Get a new one.");
    }
    Evidence.until(body.expiresAt());
    return new Identity(body.user(), body.groups(), body.administrator(), body.expiresAt(), origin);
  }

  /**
   * A token for at most {@code lifetime}. It ends with the personal token behind it, or when the
   * identity provider's would have.
   */
  public Derived derive(Identity identity, Duration lifetime) {
    String secret = newSecret();
    return workspace.edit(
        edit -> {
          UUID origin = identity.origin();
          Instant limit =
              origin == null
                  ? identity.expiresAt()
                  : edit.reread(origin)
                      .orElseThrow(SignIns::unknown)
                      .body(Body.Token.class)
                      .expiresAt();
          Instant end = Collections.min(List.of(edit.now().plus(lifetime), limit));
          edit.attach(
              null,
              hash(secret),
              new Body.Token(
                  identity.user(),
                  identity.groups(),
                  identity.administrator(),
                  null,
                  end,
                  true,
                  origin));
          return new Derived(secret, Duration.between(edit.now(), end));
        });
  }

  /** Ends a token that {@link #derive} gave. Any other stays. */
  public void signOut(String secret) {
    workspace.edit(
        edit ->
            edit.tree()
                .find(null, ObjectKind.TOKEN, hash(secret))
                .filter(token -> token.body(Body.Token.class).derived())
                .map(token -> edit.erase(token.entry())));
  }

  /** Makes an administrator's token and returns its secret, unless there is one that works. */
  public Optional<String> ensureAdministrator() {
    return workspace.edit(
        edit ->
            TokenRules.personal(edit.tree())
                    .map(token -> token.body(Body.Token.class))
                    .anyMatch(
                        token -> token.administrator() && token.expiresAt().isAfter(edit.now()))
                ? Optional.empty()
                : Optional.of(
                    TokenRules.issue(
                            edit,
                            new Tokens.Request(
                                Caller.FIRST_ADMINISTRATOR,
                                true,
                                "Made when the server started",
                                edit.now().plus(TokenRules.LIFETIME)))
                        .secret()));
  }

  /**
   * Removes derived tokens that have expired. Personal ones stay a while, so that their bearers are
   * told why they fail.
   */
  void forgetExpired() {
    Instant now = workspace.clock().instant();
    List<Node> expired =
        TokenRules.all(workspace.tree(), ObjectKind.TOKEN)
            .filter(
                node -> {
                  Body.Token token = node.body(Body.Token.class);
                  return token
                      .expiresAt()
                      .isBefore(token.derived() ? now : now.minus(TokenRules.LIFETIME));
                })
            .toList();
    if (!expired.isEmpty()) {
      workspace.edit(edit -> expired.stream().map(token -> edit.erase(token.entry())).toList());
    }
  }

  static String newSecret() {
    byte[] random = new byte[SECRET_BYTES];
    RANDOM.nextBytes(random);
    return PREFIX + Base64.getUrlEncoder().withoutPadding().encodeToString(random);
  }

  /** A secret is random and long, so a fast hash with no salt is enough. */
  static String hash(String secret) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(secret.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java has SHA-256", e);
    }
  }

  private static UnauthenticatedException unknown() {
    return new UnauthenticatedException("The token is not known, or has been revoked.");
  }
}
