package dev.tarn.engine.input;

import dev.tarn.api.type.Type;

/** A value that is not null, with as much of a type as its file gives it. */
public sealed interface RawValue {
  /**
   * Text, which may spell a number or a date in any way.
   *
   * @param declared whether the file says that it is text, as JSON does of a string
   */
  record Text(String text, boolean declared) implements RawValue {}

  /** A number, a boolean, an array or an object, as JSON. */
  record Json(String text) implements RawValue {}

  /** A value of a file that has a schema. */
  record Typed(Object value, Type type) implements RawValue {}
}
