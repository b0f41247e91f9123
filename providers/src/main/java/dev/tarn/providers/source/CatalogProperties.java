package dev.tarn.providers.source;

import dev.tarn.api.error.InvalidArgumentException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** A catalog's properties, read with errors that name the property and never show a value. */
public record CatalogProperties(String provider, Map<String, String> all) {
  private static final String BYPASS = "gravitino.bypass.";

  public Optional<String> optional(String name) {
    return Optional.ofNullable(all.get(name)).map(String::strip).filter(value -> !value.isEmpty());
  }

  /** The value of a property that must be there; {@code example} shows what it looks like. */
  public String required(String name, String example) {
    return optional(name)
        .orElseThrow(
            () ->
                new InvalidArgumentException(
                    "A %s catalog needs the property '%s', such as %s."
                        .formatted(provider, name, example)));
  }

  /** One of {@code choices}, in lower case. */
  public String choice(String name, List<String> choices) {
    String value = required(name, String.join(" or ", choices)).toLowerCase(Locale.ROOT);
    if (!choices.contains(value)) {
      throw invalid(name, "must be one of " + String.join(", ", choices));
    }
    return value;
  }

  public boolean flag(String name, boolean absent) {
    return optional(name).isEmpty()
        ? absent
        : choice(name, List.of("true", "false")).equals("true");
  }

  public int positive(String name, int absent) {
    String value = optional(name).orElse(Integer.toString(absent));
    if (!value.matches("[1-9]\\d{0,8}")) {
      throw invalid(name, "must be a positive number");
    }
    return Integer.parseInt(value);
  }

  /** The properties that are meant for the source's client, without their prefix. */
  public Map<String, String> bypassed() {
    Map<String, String> bypassed = new TreeMap<>();
    all.forEach(
        (name, value) -> {
          if (name.startsWith(BYPASS)) {
            bypassed.put(name.substring(BYPASS.length()), value);
          }
        });
    return bypassed;
  }

  /** Those of the {@link #bypassed} properties whose names match. */
  public Map<String, String> bypassed(Pattern names) {
    Map<String, String> bypassed = bypassed();
    bypassed.keySet().removeIf(name -> !names.matcher(name).matches());
    return bypassed;
  }

  public InvalidArgumentException invalid(String name, String problem) {
    return new InvalidArgumentException(
        "The property '%s' of a %s catalog %s.".formatted(name, provider, problem));
  }
}
