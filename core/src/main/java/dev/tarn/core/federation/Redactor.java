package dev.tarn.core.federation;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.core.store.SecretProperties;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Keeps a catalog's secrets out of what is told of its source's failures. */
public final class Redactor {
  private static final int MAX_CAUSES = 10;
  private static final int MAX_MESSAGE = 400;

  private final List<String> secrets;

  public Redactor(Map<String, String> secrets) {
    this.secrets =
        secrets.entrySet().stream()
            .flatMap(secret -> SecretProperties.within(secret.getKey(), secret.getValue()))
            .filter(secret -> !secret.isEmpty())
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList();
  }

  /** The messages of a failure and of its causes, each once, as the end of a sentence. */
  public String explain(Throwable failure) {
    StringJoiner all = new StringJoiner(": ");
    Throwable next = failure;
    for (int depth = 0; next != null && depth < MAX_CAUSES; depth++, next = next.getCause()) {
      Throwable cause = next.getCause();
      if (cause == null
          || (next.getMessage() != null && !next.getMessage().equals(cause.toString()))) {
        String message = messageOf(next);
        if (!all.toString().contains(message)) {
          all.add(message);
        }
      }
    }
    return all.toString();
  }

  public String mask(String text) {
    String masked = text;
    for (String secret : secrets) {
      masked = masked.replace(secret, SecretProperties.MASK);
    }
    return masked;
  }

  /** A stand-in for a failure, with its stack traces, that is safe to log. */
  Throwable copy(Throwable failure) {
    return copy(failure, MAX_CAUSES);
  }

  private Throwable copy(Throwable failure, int depth) {
    Throwable cause = failure.getCause();
    Throwable copy =
        new Exception(
            failure.getClass().getName() + ": " + messageOf(failure),
            cause == null || depth == 0 ? null : copy(cause, depth - 1));
    copy.setStackTrace(failure.getStackTrace());
    return copy;
  }

  /** Only the first line, since some libraries put a stack trace into a message. */
  private String messageOf(Throwable failure) {
    String message = mask(requireNonNullElse(failure.getMessage(), ""));
    String line = message.strip().lines().findFirst().orElse(failure.getClass().getSimpleName());
    return line.substring(0, Math.min(line.length(), MAX_MESSAGE)).replaceFirst("[.!]+$", "");
  }
}
