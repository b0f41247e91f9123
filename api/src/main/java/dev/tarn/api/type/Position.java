package dev.tarn.api.type;

import dev.tarn.api.error.InvalidArgumentException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A field's place among its siblings.
 *
 * @param sibling null exactly for the first and the last place
 */
public record Position(Kind kind, @Nullable String sibling) {
  public static final Position FIRST = new Position(Kind.FIRST, null);
  public static final Position LAST = new Position(Kind.LAST, null);

  public Position {
    if ((sibling == null) != (kind == Kind.FIRST || kind == Kind.LAST)) {
      throw new InvalidArgumentException(
          "A position is first, last, or before or after a named column.");
    }
  }

  public static Position before(String sibling) {
    return new Position(Kind.BEFORE, sibling);
  }

  public static Position after(String sibling) {
    return new Position(Kind.AFTER, sibling);
  }

  /** The index of this place, given the names of the other fields. */
  public int indexAmong(List<String> others) {
    if (sibling != null && !others.contains(sibling)) {
      throw new InvalidArgumentException(
          "There is no other column '%s' to put the column %s."
              .formatted(sibling, kind.name().toLowerCase(Locale.ROOT)));
    }
    return switch (kind) {
      case FIRST -> 0;
      case LAST -> others.size();
      case BEFORE -> others.indexOf(sibling);
      case AFTER -> others.indexOf(sibling) + 1;
    };
  }

  /** How the place is told. */
  public enum Kind {
    FIRST,
    LAST,
    BEFORE,
    AFTER
  }
}
