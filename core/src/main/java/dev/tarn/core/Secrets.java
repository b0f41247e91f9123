package dev.tarn.core;

import dev.tarn.api.Change;
import dev.tarn.api.PropertyMaps;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.core.store.Body;
import dev.tarn.core.store.Vault;
import java.net.URL;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells which of a catalog's properties can be written but never read. A property is a secret by
 * its name, and is then not shown at all. A URL with a password inside is shown with that masked.
 */
final class Secrets {
  static final String MASK = "******";

  private static final String SECRET_WORD =
      "(?:password\\d?|passwd|pwd|secret|token|credentials?|authorization|jaas\\.config|(?:secret|access|account|private|api|keystore)[._-]?key)";
  private static final Pattern SECRET_NAME =
      Pattern.compile(SECRET_WORD + "$", Pattern.CASE_INSENSITIVE);
  private static final Pattern URL = Pattern.compile("\\s*[A-Za-z][\\w+.-]*:.*", Pattern.DOTALL);

  /** Group 1 leads up to a URL's parameter, or to the password before its host; group 2 is that. */
  private static final List<Pattern> IN_URL =
      List.of(
          Pattern.compile(
              "([?&;(,][\\w.-]{0,64}?" + SECRET_WORD + "=)([^&]+)", Pattern.CASE_INSENSITIVE),
          Pattern.compile("(//[^/:@?]*:)([^/?]+)(?=@)"));

  private Secrets() {}

  /** The properties that are secrets or hold one, whole. */
  static Map<String, String> hidden(Map<String, String> properties) {
    Map<String, String> hidden = new HashMap<>(properties);
    hidden
        .entrySet()
        .removeIf(property -> within(property.getKey(), property.getValue()).findAny().isEmpty());
    return PropertyMaps.copyOf(hidden);
  }

  static Map<String, String> visible(Map<String, String> properties) {
    Map<String, String> visible = new HashMap<>(properties);
    visible.keySet().removeIf(Secrets::isSecret);
    visible.replaceAll((name, value) -> masked(value));
    return PropertyMaps.copyOf(visible);
  }

  /** All of a catalog's properties, as they were written. */
  static Map<String, String> revealed(Body.Catalog catalog) {
    Map<String, String> all = new HashMap<>(catalog.properties());
    all.putAll(Vault.requireOpen(catalog.secrets()));
    return PropertyMaps.copyOf(all);
  }

  /** The secret parts of a property's value. */
  static Stream<String> within(String name, String value) {
    if (isSecret(name)) {
      return Stream.of(value);
    }
    return URL.matcher(value).matches()
        ? IN_URL.stream()
            .flatMap(secret -> secret.matcher(value).results())
            .map(match -> match.group(2))
        : Stream.empty();
  }

  /**
   * The secrets after some changes. Replacing all properties keeps the secrets that cannot be seen,
   * and a URL that is written back as it was shown keeps its password.
   */
  static Map<String, String> apply(Map<String, String> secrets, List<Change> changes) {
    Map<String, String> result = new HashMap<>(secrets);
    for (Change change : changes) {
      if (change instanceof Change.SetProperty set) {
        set(result, set.property(), set.value());
      } else if (change instanceof Change.RemoveProperty remove) {
        result.remove(remove.property());
      } else if (change instanceof Change.ReplaceProperties replace) {
        result
            .keySet()
            .removeIf(name -> !isSecret(name) && !replace.properties().containsKey(name));
        replace.properties().forEach((name, value) -> set(result, name, value));
      }
    }
    return hidden(result);
  }

  private static void set(Map<String, String> secrets, String name, String value) {
    if (!value.equals(masked(secrets.getOrDefault(name, ""))) || isSecret(name)) {
      if (!isSecret(name) && within(name, value).anyMatch(MASK::equals)) {
        throw new InvalidArgumentException(
            "The new value of '%s' has %s where its password belongs. Write the password out."
                .formatted(name, MASK));
      }
      secrets.put(name, value);
    }
  }

  private static boolean isSecret(String name) {
    return SECRET_NAME.matcher(name).find();
  }

  private static String masked(String value) {
    String masked = value;
    for (Pattern secret : URL.matcher(value).matches() ? IN_URL : List.<Pattern>of()) {
      masked = secret.matcher(masked).replaceAll("$1" + MASK);
    }
    return masked;
  }
}
