package dev.tarn.core.definitions;

import dev.tarn.api.Change;
import dev.tarn.api.Move;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.InvalidArgumentException;
import java.util.List;

/**
 * What holds for names whichever protocol they come through. A protocol may ask more of new ones.
 */
public final class Names {
  private static final int MAX_LENGTH = 255;
  private static final int MAX_SCHEMA_DEPTH = 16;

  private Names() {}

  public static void checkNew(ObjectKind kind, String name) {
    boolean printable =
        name.codePoints()
            .noneMatch(
                point ->
                    Character.isISOControl(point)
                        || Character.getType(point) == Character.SURROGATE);
    if (name.isBlank() || name.codePointCount(0, name.length()) > MAX_LENGTH || !printable) {
      throw new InvalidArgumentException(
          "A %s's name must have 1 to %s characters, not all blank, and no control characters."
              .formatted(kind.noun(), MAX_LENGTH));
    }
  }

  /** Checks that a full name has as many parts as one of its kind has. */
  public static void checkShape(ObjectKind kind, Name name) {
    int schemas = name.size() - (kind == ObjectKind.SCHEMA ? 2 : 3);
    boolean fits =
        switch (kind) {
          case METALAKE -> name.size() == 1;
          case CATALOG, TAG, POLICY, USER, GROUP, ROLE, CREDENTIAL, EXTERNAL_LOCATION ->
              name.size() == 2;
          case SCHEMA, TABLE, VIEW, TOPIC, FILESET, FUNCTION, MODEL -> schemas >= 1;
          case TAGGING, BINDING, STATISTICS, JOB, GRANT, TOKEN, STORE -> false;
          case PARTITION, COLUMN, MODEL_VERSION -> schemas >= 2;
        };
    if (!fits) {
      throw new InvalidArgumentException(
          "'%s' is not the full name of a %s, which runs metalake.catalog.schema.object as far as it goes."
              .formatted(name, kind.noun()));
    }
    if (schemas > MAX_SCHEMA_DEPTH) {
      throw new InvalidArgumentException("Schemas nest at most " + MAX_SCHEMA_DEPTH + " deep.");
    }
  }

  /** Whether the parent of an object of this kind is a metalake. */
  public static boolean liesInMetalake(ObjectKind kind) {
    return switch (kind) {
      case CATALOG, TAG, POLICY, USER, GROUP, ROLE, CREDENTIAL, EXTERNAL_LOCATION -> true;
      case METALAKE,
          SCHEMA,
          TABLE,
          VIEW,
          TOPIC,
          PARTITION,
          COLUMN,
          FILESET,
          FUNCTION,
          MODEL,
          MODEL_VERSION,
          TAGGING,
          BINDING,
          STATISTICS,
          JOB,
          TOKEN,
          GRANT,
          STORE ->
          false;
    };
  }

  /** The full name that a table or a view has after some changes. */
  public static Name after(Name name, List<?> changes) {
    Name result = name;
    for (Object change : changes) {
      if (change instanceof Change.Rename rename) {
        result = result.parent().child(rename.newName());
      } else if (change instanceof Move move) {
        result = move.newName();
        if (result.size() < 4 || !result.prefix(2).equals(name.prefix(2))) {
          throw new InvalidArgumentException(
              "%s can move only to a schema of its own catalog, not to %s."
                  .formatted(name.display(), result.display()));
        }
      }
    }
    return result;
  }
}
