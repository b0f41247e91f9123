package dev.tarn.core.principals;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;

/** Makes the secrets of tokens, and the hashes under which the store knows them. */
public final class TokenSecrets {
  /** What every token of Tarn's starts with, for scanners of leaked secrets too. */
  public static final String PREFIX = "tarn_";

  private static final int SECRET_BYTES = 32;
  private static final SecureRandom RANDOM = new SecureRandom();

  private TokenSecrets() {}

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

  /**
   * The end of a secret, which Iceberg's Java client reads as a JWT's expiry. Before 1.10 it renews
   * a token by its credential only once that time has passed, and otherwise by an exchange, which
   * gains it no time. So the hint comes well before the token's end.
   */
  static String renewalHint(Instant due) {
    byte[] claims = ("{\"exp\":" + due.getEpochSecond() + "}").getBytes(UTF_8);
    return "." + Base64.getUrlEncoder().withoutPadding().encodeToString(claims) + ".0";
  }
}
