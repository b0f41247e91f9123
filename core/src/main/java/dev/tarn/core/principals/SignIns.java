package dev.tarn.core.principals;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.ObjectKind;
import dev.tarn.api.access.Tokens;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.UnauthenticatedException;
import dev.tarn.core.objects.Caller;
import dev.tarn.core.objects.Edit;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.store.Body;
import dev.tarn.core.store.Evidence;
import dev.tarn.core.store.Subjects;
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
   * @param id null for an identity provider's token, which is not stored
   */
  public record Identity(@Nullable UUID id, Body.Token token) {
    public String user() {
      return token.user();
    }

    public Caller through(String protocol) {
      return new Caller(token.user(), token.groups(), token.administrator(), protocol, this);
    }

    /** This as a transaction sees it, so that nothing is made with a token that has just ended. */
    Identity current(Edit edit) {
      requireUnexpired(token, edit.now());
      return id == null
          ? this
          : new Identity(id, edit.reread(id).orElseThrow(SignIns::unknown).body(Body.Token.class));
    }

    /** The end of a token that is made with this one. */
    Instant cap(Instant wanted) {
      return Collections.min(List.of(wanted, token.expiresAt()));
    }
  }

  /** A short-lived token. */
  public record Derived(String secret, Duration lifetime) {}

  public SignIns(Workspace workspace) {
    this.workspace = workspace;
  }

  /**
   * The bearer of one of Tarn's tokens.
   *
   * @throws UnauthenticatedException if it is unknown, revoked or expired
   * @throws ForbiddenException if its user is disabled
   */
  public Identity identify(String secret) {
    Node token =
        workspace.tree().find(null, ObjectKind.TOKEN, hash(secret)).orElseThrow(SignIns::unknown);
    Body.Token body = token.body(Body.Token.class);
    requireUnexpired(body, workspace.clock().instant());
    Evidence.until(body.expiresAt());
    UserTokens.requireEnabled(workspace.store(), body);
    return new Identity(token.id(), body);
  }

  /**
   * The bearer of a token that an identity provider has signed.
   *
   * @param subject the provider's own id for the bearer
   * @throws ForbiddenException if the user is disabled
   */
  public Identity vouched(
      String user, String subject, List<String> groups, boolean administrator, Instant expiresAt) {
    Body.Token token =
        new Body.Token(
            user,
            groups,
            administrator,
            null,
            expiresAt,
            false,
            null,
            UserTokens.usersNamed(workspace.tree(), user),
            Subjects.idOf(subject),
            false);
    UserTokens.requireEnabled(workspace.store(), token);
    return new Identity(null, token);
  }

  /** A token for at most {@code lifetime}, which ends with the one that it is given for. */
  public Derived derive(Identity identity, Duration lifetime) {
    return workspace.edit(
        edit -> {
          Body.Token given = identity.current(edit).token();
          Instant end = identity.cap(edit.now().plus(lifetime));
          String secret = newSecret() + renewalHint(end.minus(lifetime.dividedBy(2)));
          edit.attach(
              null,
              hash(secret),
              new Body.Token(
                  given.user(),
                  given.groups(),
                  given.administrator(),
                  null,
                  end,
                  true,
                  identity.id(),
                  given.users(),
                  given.subject(),
                  false));
          return new Derived(secret, Duration.between(edit.now(), end));
        });
  }

  /** Ends a token that {@link #derive} gave, and those made with it. Any other stays. */
  public void signOut(String secret) {
    workspace.edit(
        edit ->
            edit.tree()
                .find(null, ObjectKind.TOKEN, hash(secret))
                .filter(token -> token.body(Body.Token.class).derived())
                .map(
                    token -> {
                      TokenRules.revoke(edit, token.id());
                      return token;
                    }));
  }

  /** Makes an administrator's token and returns its secret, unless there is one that works. */
  public Optional<String> ensureAdministrator() {
    return workspace.edit(
        edit ->
            TokenRules.personal(edit.tree())
                    .map(token -> token.body(Body.Token.class))
                    .anyMatch(
                        token ->
                            token.administrator()
                                && token.expiresAt().isAfter(edit.now())
                                && !UserTokens.isDisabled(edit.store(), token))
                ? Optional.empty()
                : Optional.of(
                    TokenRules.issue(
                            edit,
                            new Tokens.Request(
                                Caller.FIRST_ADMINISTRATOR,
                                true,
                                "Made when the server started",
                                edit.now().plus(TokenRules.LIFETIME)),
                            Caller.SYSTEM)
                        .secret()));
  }

  /**
   * Removes derived tokens that have expired. Personal ones stay a while, so that their bearers are
   * told why they fail.
   */
  public void forgetExpired() {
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

  /**
   * The end of a secret, which Iceberg's Java client reads as a JWT's expiry. Before 1.10 it renews
   * a token by its credential only once that time has passed, and otherwise by an exchange, which
   * gains it no time. So the hint comes well before the token's end.
   */
  private static String renewalHint(Instant due) {
    byte[] claims = ("{\"exp\":" + due.getEpochSecond() + "}").getBytes(UTF_8);
    return "." + Base64.getUrlEncoder().withoutPadding().encodeToString(claims) + ".0";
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

  private static void requireUnexpired(Body.Token token, Instant now) {
    if (!token.expiresAt().isAfter(now)) {
      throw new UnauthenticatedException(
          "The token expired at " + token.expiresAt() + ". Get a new one.");
    }
  }

  private static UnauthenticatedException unknown() {
    return new UnauthenticatedException("The token is not known, or has been revoked.");
  }
}
