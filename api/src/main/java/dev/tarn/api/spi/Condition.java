package dev.tarn.api.spi;

import dev.tarn.api.type.Type;
import java.util.List;

/** A condition by which a source may pass over rows. It may give rows that fail it, too. */
public sealed interface Condition {
  /** All of some conditions. */
  record And(List<Condition> parts) implements Condition {}

  /** Any of some conditions. */
  record Or(List<Condition> parts) implements Condition {}

  /** A column is null, or if that is not {@code wanted} has a value. */
  record IsNull(String column, boolean wanted) implements Condition {}

  /**
   * A column, read as {@code type}, against a value of that type.
   *
   * @param operator LESS, AT_MOST, EQUAL, AT_LEAST or GREATER. Text compares by its bytes in UTF-8
   * @param value as its class in a row spells it
   */
  record Compare(String column, Type type, String operator, String value) implements Condition {}
}
