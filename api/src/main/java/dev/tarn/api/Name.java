package dev.tarn.api;

import dev.tarn.api.error.InvalidArgumentException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The full name of an object: its metalake, its catalog, one or more schemas, and its own name, as
 * far as it has them. Parts are case-sensitive and may hold any character, dots included.
 */
public record Name(List<String> parts) {
  public Name {
    parts = List.copyOf(parts);
    if (parts.isEmpty() || parts.contains("")) {
      throw new InvalidArgumentException("A name and each of its parts must not be empty.");
    }
  }

  public static Name of(String... parts) {
    return new Name(List.of(parts));
  }

  /** Reads the form that {@link #toString} writes. */
  public static Name parse(String text) {
    List<String> parts = new ArrayList<>();
    StringBuilder part = new StringBuilder();
    boolean quoted = false;
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (quoted && text.startsWith("``", i)) {
        part.append('`');
        i++;
      } else if (next == '`') {
        quoted = !quoted;
      } else if (next == '.' && !quoted) {
        parts.add(part.toString());
        part.setLength(0);
      } else {
        part.append(next);
      }
    }
    parts.add(part.toString());
    if (quoted || parts.contains("")) {
      throw new InvalidArgumentException(
          "'%s' is not a name: it has %s."
              .formatted(text, quoted ? "an unclosed backtick" : "an empty part"));
    }
    return new Name(parts);
  }

  public int size() {
    return parts.size();
  }

  /** The object's own name. */
  public String last() {
    return parts.get(parts.size() - 1);
  }

  /** The first {@code size} parts: 1 names the metalake, 2 the catalog. */
  public Name prefix(int size) {
    return new Name(parts.subList(0, size));
  }

  public Name parent() {
    return prefix(size() - 1);
  }

  public Name child(String part) {
    List<String> longer = new ArrayList<>(parts);
    longer.add(part);
    return new Name(longer);
  }

  /** The name as people write it, which leaves out the metalake of anything inside one. */
  public String display() {
    return join(size() == 1 ? parts : parts.subList(1, size()));
  }

  /** The parts joined by dots, with backticks around a part that holds a dot or a backtick. */
  @Override
  public String toString() {
    return join(parts);
  }

  private static String join(List<String> parts) {
    return parts.stream()
        .map(
            part ->
                part.contains(".") || part.contains("`")
                    ? "`" + part.replace("`", "``") + "`"
                    : part)
        .collect(Collectors.joining("."));
  }
}
