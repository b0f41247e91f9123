package dev.tarn.formats.table;

import dev.tarn.api.error.InvalidArgumentException;
import java.util.Collection;
import java.util.stream.Collectors;

/** The tags and branches of a table, in errors. */
public final class Tags {
  private static final int MAX_LISTED = 10;

  private Tags() {}

  public static InvalidArgumentException unknown(String name, Collection<String> known) {
    String listed = known.stream().sorted().limit(MAX_LISTED).collect(Collectors.joining(", "));
    return new InvalidArgumentException(
        "it has no tag or branch '%s'; it has %s%s"
            .formatted(
                name,
                known.isEmpty() ? "none" : listed,
                known.size() > MAX_LISTED ? " and more" : ""));
  }
}
